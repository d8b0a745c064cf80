#pragma once

#include "codec/grid.hpp"
#include "kernel/settings.hpp"
#include "office/watched_block.hpp"

#include <list>

namespace pyforcalc::calc {

// Reads the cells that Python cells and functions name. Formulas that read the same large block in one calculation
// share one reading. That is only for a block without formulas, which nothing but an edit can change, and only while
// every edit is known to have been announced.
class CellReader {
public:
    CellReader(const Reference<XComponentContext>& context, const Document& document)
        : context_(context), document_(document) {}

    // As read_typed_range.
    codec::Grid read(const Block& block, const kernel::Limits& limits);
    // Call it for each edit that the document announces, and when a calculation is over.
    void forget() { readings_.clear(); }
    // For our own calculation of everything. It also shares in a read-only document, which announces no edits.
    void recalculating(const std::function<void()>& work);

private:
    struct Reading {
        std::unique_ptr<WatchedBlock> cells;
        codec::Grid grid;
        std::optional<bool> has_formulas{}; // only looked into for a second reader
    };

    Reference<css::table::XCell> cell_at(const Position& position);
    [[nodiscard]] bool knows_every_edit() const;
    [[nodiscard]] bool has_formulas(const Reading& reading) const;

    Reference<XComponentContext> context_;
    Document document_;
    Reference<css::sheet::XSpreadsheet> last_sheet_;
    std::list<Reading> readings_;
    bool is_recalculating_ = false;
};

} // namespace pyforcalc::calc
