#pragma once

// The egress policy: which cells a result puts on a sheet.

#include "codec/messages.hpp"

#include <cmath>

namespace pyforcalc::codec {

// At least one cell; a frame's labels are its first row.
Shape shown_shape(const Result& result);

// The top left cell. Its text lives as long as the result.
Cell first_shown(const Result& result);

// The kind of one cell of shown_shape; `none` unless it shows a number.
Kind shown_kind(const Result& result, std::uint32_t row, std::uint32_t column);

// A sheet has no NaN or infinity, and doesn't tell empty text from a blank result.
inline Cell shown(const Cell& cell) {
    if (cell.is_numeric() && !std::isfinite(cell.number)) {
        return Cell::of_error(CellError::num);
    }
    return cell.type == CellType::text && cell.text.empty() ? Cell{} : cell;
}

inline bool is_shown_as_text(const Cell& cell) {
    return cell.type == CellType::text || cell.type == CellType::blank;
}

struct Contents {
    bool has_text = false;    // or blanks
    bool has_numbers = false; // of any type, or errors
    bool has_logicals = false;
    bool has_dates = false; // or times, or durations

    [[nodiscard]] bool is_mixed() const { return has_text && has_numbers; }
    bool operator==(const Contents&) const = default;
};

Contents shown_contents(const Result& result);

// Calls visit(row, column, cell) for each cell of shown_shape, in row order.
template <typename Visit>
void for_each_shown(const Result& result, Visit visit) {
    const auto visit_grid = [&](const Grid& grid, std::uint32_t first_row) {
        grid.for_each([&](std::uint32_t row, std::uint32_t column, const Cell& cell) {
            visit(first_row + row, column, shown(cell));
        });
    };
    if (shown_shape(result).cells() == 1) {
        visit(0U, 0U, first_shown(result));
    } else if (const auto* frame = std::get_if<DataFrame>(&result)) {
        visit_grid(frame->labels, 0);
        visit_grid(frame->body, 1);
    } else {
        visit_grid(std::get<Grid>(result), 0);
    }
}

} // namespace pyforcalc::codec
