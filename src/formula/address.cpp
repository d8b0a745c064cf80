#include "formula/address.hpp"

#include <algorithm>

namespace pyforcalc::formula {

Position Block::last() const {
    return {.sheet = first.sheet, .row = first.row + rows - 1, .column = first.column + columns - 1};
}

bool Block::contains(const Position& position) const {
    return position.sheet == first.sheet && position.row >= first.row && position.row < first.row + rows &&
           position.column >= first.column && position.column < first.column + columns;
}

bool Block::covers(const Block& inner) const {
    return contains(inner.first) && contains(inner.last());
}

bool Block::meets(const Block& other) const {
    return first.sheet == other.first.sheet && first.row <= other.last().row && other.first.row <= last().row &&
           first.column <= other.last().column && other.first.column <= last().column;
}

std::optional<Block> Block::overlap(const Block& other) const {
    if (!meets(other)) {
        return std::nullopt;
    }
    const Position start{.sheet = first.sheet,
                         .row = std::max(first.row, other.first.row),
                         .column = std::max(first.column, other.first.column)};
    return Block{.first = start,
                 .rows = std::min(last().row, other.last().row) - start.row + 1,
                 .columns = std::min(last().column, other.last().column) - start.column + 1};
}

std::vector<Block> Block::without(const Position& cell) const {
    if (!contains(cell)) {
        return {*this};
    }
    const auto [sheet, row, column] = cell;
    std::vector<Block> parts{{first, row - first.row, columns},
                             {{sheet, row, first.column}, 1, column - first.column},
                             {{sheet, row, column + 1}, 1, last().column - column},
                             {{sheet, row + 1, first.column}, last().row - row, columns}};
    std::erase_if(parts, [](const Block& part) { return part.rows == 0 || part.columns == 0; });
    return parts;
}

std::vector<Block> Block::beyond(const Block& inner) const {
    std::vector<Block> parts;
    if (columns > inner.columns) {
        parts.push_back({.first = {.sheet = first.sheet, .row = first.row, .column = first.column + inner.columns},
                         .rows = std::min(rows, inner.rows),
                         .columns = columns - inner.columns});
    }
    if (rows > inner.rows) {
        parts.push_back({.first = {.sheet = first.sheet, .row = first.row + inner.rows, .column = first.column},
                         .rows = rows - inner.rows,
                         .columns = columns});
    }
    return parts;
}

} // namespace pyforcalc::formula
