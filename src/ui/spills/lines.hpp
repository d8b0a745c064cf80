#pragma once

#include "ui/selection.hpp"

namespace pyforcalc::ui {

// Whole rows or columns of one sheet that are inserted or deleted.
struct Lines {
    std::int32_t sheet = 0;
    bool are_rows = true;
    bool are_deleted = false;
    std::int32_t start = 0;
    std::int32_t count = 1;

    [[nodiscard]] std::int32_t Position::* place() const { return are_rows ? &Position::row : &Position::column; }
    [[nodiscard]] std::int32_t Block::* size() const { return are_rows ? &Block::rows : &Block::columns; }

    // Where a cell is afterwards, if anywhere.
    [[nodiscard]] std::optional<Position> moved(Position position) const {
        if (position.sheet != sheet || position.*place() < start) {
            return position;
        }
        if (are_deleted && position.*place() < start + count) {
            return std::nullopt;
        }
        position.*place() += are_deleted ? -count : count;
        return position;
    }

    // True if the block's first cell stays, and its last doesn't.
    [[nodiscard]] bool split(const Block& block) const {
        return block.first.*place() < start && start < block.first.*place() + block.*size();
    }
};

} // namespace pyforcalc::ui
