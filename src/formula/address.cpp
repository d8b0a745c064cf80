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
