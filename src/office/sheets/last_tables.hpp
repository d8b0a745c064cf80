#pragma once

#include "office/document.hpp"

#include <com/sun/star/sheet/XCellRangeAddressable.hpp>

#include <map>

namespace pyforcalc::calc {

// The cells that each spill filled when it last had several rows. A spill is one cell for a while when it fails, is
// blocked or is typed anew. Its formats and charts stay as they are meanwhile, and this tells afterwards where they
// end.
class LastTables {
public:
    // Passes over a block of one row.
    void note(const Document& document, const Block& block);
    std::optional<Block> at(const Position& first);
    void expect_moves() { may_have_moved_ = true; }

private:
    void follow_moves();

    // Calc keeps each range in step as rows and columns move.
    std::map<Position, Reference<css::sheet::XCellRangeAddressable>> tables_;
    bool may_have_moved_ = false;
};

} // namespace pyforcalc::calc
