#include "office/sheets/last_tables.hpp"

#include <utility>

namespace pyforcalc::calc {

void LastTables::note(const Document& document, const Block& block) {
    if (block.rows > 1 && at(block.first) != block) {
        tables_[block.first] = as<css::sheet::XCellRangeAddressable>(document.range(block));
    }
}

std::optional<Block> LastTables::at(const Position& first) {
    follow_moves();
    const auto found = tables_.find(first);
    const auto block = found != tables_.end() ? block_of(found->second->getRangeAddress()) : Block{};
    return block.first == first && block.rows > 1 ? std::optional(block) : std::nullopt;
}

void LastTables::follow_moves() {
    if (!std::exchange(may_have_moved_, false)) {
        return;
    }
    for (const auto& [first, cells] : std::exchange(tables_, {})) {
        // One that has moved takes the place of one whose rows were deleted.
        if (const auto now = block_of(cells->getRangeAddress()).first; now != first || !tables_.contains(now)) {
            tables_[now] = cells;
        }
    }
}

} // namespace pyforcalc::calc
