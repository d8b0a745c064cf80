#pragma once

#include "chat/tools/tool.hpp"
#include "edit/block_entry.hpp"

#include <set>

namespace pyforcalc::chat {

// Rows of JSON, in the forms that read_range gives, as contents for cells.
struct WrittenCells {
    calc::BlockEntry entry;
    std::vector<calc::Position> formulas{};
    bool runs_python = false;
    bool calls_us = false;         // PY.SPILL does, and runs no code
    std::set<std::string> notes{}; // on what wasn't taken just as it was written

    // `rows` has the block's shape. Changes nothing. Throws, naming the cell.
    static WrittenCells of(const ToolCall& call, const calc::Block& block, const Json& rows);
};

} // namespace pyforcalc::chat
