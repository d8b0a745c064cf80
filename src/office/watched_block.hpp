#pragma once

#include "office/document.hpp"

#include <com/sun/star/util/XModifyBroadcaster.hpp>

#include <memory>

namespace pyforcalc::calc {

// Hears of each edit of these cells, and of each that puts one of their formulas out of date, as the edit ends.
class WatchedBlock {
public:
    // It counts as changed at first.
    WatchedBlock(const Document& document, const Block& block);
    WatchedBlock(const WatchedBlock&) = delete;
    WatchedBlock& operator=(const WatchedBlock&) = delete;
    WatchedBlock(WatchedBlock&&) = delete;
    WatchedBlock& operator=(WatchedBlock&&) = delete;
    ~WatchedBlock();

    [[nodiscard]] const Block& block() const { return block_; }
    [[nodiscard]] bool has_moved() const { return block_of_cells(cells_) != block_; }
    [[nodiscard]] bool has_changed() const { return *changed_; }
    void forget_change() { *changed_ = false; }

private:
    Block block_;
    std::shared_ptr<bool> changed_ = std::make_shared<bool>(true);
    Reference<css::util::XModifyBroadcaster> cells_;
    Reference<css::util::XModifyListener> listener_;
};

} // namespace pyforcalc::calc
