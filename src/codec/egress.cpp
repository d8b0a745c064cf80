#include "codec/egress.hpp"

#include "codec/preconditions.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {

Shape shown_shape(const Result& result) try {
    Shape shape;
    if (const auto* grid = std::get_if<Grid>(&result)) {
        shape = {.rows = grid->shape().rows, .columns = grid->shape().columns};
    } else if (const auto* frame = std::get_if<DataFrame>(&result)) {
        shape = {.rows = frame->body.shape().rows + 1, .columns = frame->body.shape().columns};
    }
    if (shape.cells() == 0) {
        shape = {.rows = 1, .columns = 1};
    }
    PYFORCALC_ENSURES(shape.rows > 0 && shape.columns > 0 && !shape.is_vector);
    PYFORCALC_ENSURES(!std::holds_alternative<DataFrame>(result) || shape.cells() == 1 ||
                      shape.rows > std::get<DataFrame>(result).body.shape().rows);
    return shape;
}
PYFORCALC_THROWS()

Cell first_shown(const Result& result) try {
    Cell cell;
    if (std::holds_alternative<Failure>(result)) {
        cell = Cell::of_error(CellError::value);
    } else if (std::holds_alternative<Image>(result)) {
        cell = Cell::of_text(u"Picture");
    } else {
        const auto* frame = std::get_if<DataFrame>(&result);
        const auto& grid = frame != nullptr ? frame->labels : std::get<Grid>(result);
        cell = grid.shape().cells() == 0 ? Cell{} : shown(grid.at(0));
    }
    PYFORCALC_ENSURES(!cell.is_numeric() || std::isfinite(cell.number));
    return cell;
}
PYFORCALC_THROWS()

Kind shown_kind(const Result& result, std::uint32_t row, std::uint32_t column) try {
    PYFORCALC_REQUIRES(labels_fit(result));
    PYFORCALC_REQUIRES(row < shown_shape(result).rows && column < shown_shape(result).columns);
    const auto* grid = std::get_if<Grid>(&result);
    if (const auto* frame = std::get_if<DataFrame>(&result)) {
        grid = row == 0 ? &frame->labels : &frame->body;
        row -= row == 0 ? 0 : 1;
    }
    if (grid == nullptr || grid->shape().cells() == 0) {
        return Kind::none;
    }
    const auto index = flat_index<std::size_t>(row, column, grid->shape().columns);
    return std::isfinite(grid->parts().values[index]) ? grid->kind_at(index, column) : Kind::none;
}
PYFORCALC_THROWS()

Contents shown_contents(const Result& result) try {
    PYFORCALC_REQUIRES(labels_fit(result));
    Contents contents;
    for_each_shown(result, [&](std::uint32_t, std::uint32_t, const Cell& cell) {
        (is_shown_as_text(cell) ? contents.has_text : contents.has_numbers) = true;
        contents.has_logicals |= cell.type == CellType::logical;
        contents.has_dates |= cell.type >= CellType::date;
    });
    PYFORCALC_ENSURES(contents.has_text || contents.has_numbers);
    return contents;
}
PYFORCALC_THROWS()

} // namespace pyforcalc::codec
