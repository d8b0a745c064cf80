#include "codec/grid_wire.hpp"

#include "codec/grid_builder.hpp"
#include "codec/tag.hpp"
#include "contract/contract.hpp"

namespace pyforcalc::codec {
namespace {

void pack_shape(Writer& writer, Shape shape) {
    writer.number<std::uint32_t>(shape.is_vector ? 1 : 2);
    writer.number(shape.rows);
    writer.number(shape.columns);
}

Shape unpack_shape(Reader& reader) {
    const auto dimensions = reader.number<std::uint32_t>();
    const auto rows = reader.number<std::uint32_t>();
    const auto columns = reader.number<std::uint32_t>();
    if (dimensions != 1 && dimensions != 2) {
        refuse("1 or 2 dimensions", dimensions);
    }
    const Shape shape{.rows = rows, .columns = columns, .is_vector = dimensions == 1};
    if (!cell_count(rows, columns)) {
        refuse("a shape of at most 2147483647 cells", shape.cells());
    }
    // In either encoding a cell takes at least this much.
    reader.require(shape.cells(), sizeof(double));
    return shape;
}

void unpack_nested_cell(Reader& reader, GridBuilder& builder) {
    const auto kind = reader.number<std::uint32_t>();
    if (kind == static_cast<std::uint32_t>(Kind::text)) {
        builder.add_text(reader.array<std::u16string>(reader.number<std::uint32_t>()));
        return;
    }
    if (kind >= static_cast<std::uint32_t>(Kind::mixed)) {
        refuse("a cell kind up to 7, or 9", kind);
    }
    reader.zero();
    const auto value = reader.number<double>();
    builder.add(std::isnan(value) ? cell_of_nan(value) : Cell::of_number(value, type_of(static_cast<Kind>(kind))));
}

} // namespace

void pack_nested_grid(Writer& writer, const Grid& grid) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    pack_tag(writer, Tag::nested_grid);
    pack_shape(writer, grid.shape());
    std::size_t index = 0;
    grid.for_each([&](std::uint32_t, std::uint32_t column, const Cell& cell) {
        if (cell.type == CellType::text) {
            writer.number(static_cast<std::uint32_t>(Kind::text));
            writer.number(static_cast<std::uint32_t>(cell.text.size()));
            writer.array(cell.text);
        } else {
            writer.number(static_cast<std::uint32_t>(cell.is_numeric() ? grid.kind_at(index, column) : Kind::none));
            writer.number<std::uint32_t>(0);
            writer.number(grid.parts().values[index]);
        }
        ++index;
    });
    PYFORCALC_ENSURES(index == grid.shape().cells() && writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

void pack_split_grid(Writer& writer, const Grid& grid) try {
    const auto& parts = grid.parts();
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    PYFORCALC_INVARIANT(std::span(parts.values).size_bytes() == 8 * parts.shape.cells());
    PYFORCALC_INVARIANT(parts.column_kinds.size() == parts.shape.columns);
    PYFORCALC_INVARIANT(parts.text_indexes.empty() || parts.text_indexes.back() < parts.shape.cells());
    pack_tag(writer, Tag::split_grid);
    pack_shape(writer, parts.shape);
    writer.number(static_cast<std::uint32_t>(parts.text_indexes.size()));
    writer.number(static_cast<std::uint32_t>(parts.string_ends.size()));
    writer.array(parts.column_kinds);
    writer.array(parts.values);
    writer.array(parts.cell_kinds);
    writer.array(parts.text_indexes);
    writer.array(parts.text_strings);
    writer.array(parts.string_ends);
    writer.array(parts.string_units);
    PYFORCALC_ENSURES(writer.size() % 8 == 0);
}
PYFORCALC_THROWS()

void pack_grid(Writer& writer, const Grid& grid, WirePolicy policy) try {
    PYFORCALC_REQUIRES(writer.size() % 8 == 0);
    if (choose_encoding(grid.shape().cells(), policy).binary) {
        pack_split_grid(writer, grid);
    } else {
        pack_nested_grid(writer, grid);
    }
}
PYFORCALC_THROWS()

Grid unpack_nested_grid(Reader& reader) try {
    unpack_tag(reader, Tag::nested_grid, "the tag of a nested_grid");
    const auto shape = unpack_shape(reader);
    GridBuilder builder(shape);
    for (auto left = shape.cells(); left > 0; --left) {
        unpack_nested_cell(reader, builder);
    }
    auto grid = std::move(builder).finish();
    PYFORCALC_ENSURES(grid.shape() == shape);
    return grid;
}
PYFORCALC_THROWS(WireError)

Grid unpack_split_grid(Reader& reader) try {
    unpack_tag(reader, Tag::split_grid, "the tag of a split_grid");
    GridParts parts;
    parts.shape = unpack_shape(reader);
    const auto text_cells = reader.number<std::uint32_t>();
    const auto strings = reader.number<std::uint32_t>();
    parts.column_kinds = reader.array<std::vector<Kind>>(parts.shape.columns);
    parts.values = reader.array<std::vector<double>>(parts.shape.cells());
    if (std::ranges::find(parts.column_kinds, Kind::mixed) != parts.column_kinds.end()) {
        parts.cell_kinds = reader.array<std::vector<Kind>>(parts.shape.cells());
    }
    parts.text_indexes = reader.array<std::vector<std::uint32_t>>(text_cells);
    parts.text_strings = reader.array<std::vector<std::uint32_t>>(text_cells);
    parts.string_ends = reader.array<std::vector<std::uint32_t>>(strings);
    parts.string_units = reader.array<std::u16string>(strings == 0 ? 0 : parts.string_ends.back());
    auto grid = Grid::verify(std::move(parts));
    PYFORCALC_ENSURES(grid.parts().values.size() == grid.shape().cells());
    PYFORCALC_ENSURES(grid.parts().column_kinds.size() == grid.shape().columns);
    PYFORCALC_ENSURES(
        std::ranges::all_of(grid.parts().text_indexes, [&](auto index) { return index < grid.shape().cells(); }));
    return grid;
}
PYFORCALC_THROWS(WireError)

Grid unpack_grid(Reader& reader) try {
    auto grid = peek_tag(reader) == Tag::nested_grid ? unpack_nested_grid(reader) : unpack_split_grid(reader);
    PYFORCALC_ENSURES(find_flaw(grid.parts()).empty());
    return grid;
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
