#include "codec/grid.hpp"

#include "codec/grid_builder.hpp"
#include "codec/wire_error.hpp"
#include "contract/contract.hpp"

#include <algorithm>
#include <functional>

namespace pyforcalc::codec {
namespace {

std::string find_kind_flaw(const GridParts& parts) {
    if (parts.column_kinds.size() != parts.shape.columns) {
        return expected("one kind per column", parts.column_kinds.size());
    }
    const auto highest = [](const std::vector<Kind>& kinds) {
        return kinds.empty() ? Kind::none : *std::ranges::max_element(kinds);
    };
    if (const Kind kind = highest(parts.column_kinds); kind > Kind::mixed) {
        return expected("a column kind up to 8", static_cast<unsigned>(kind));
    }
    if (parts.cell_kinds.size() != (highest(parts.column_kinds) == Kind::mixed ? parts.values.size() : 0)) {
        return expected("a kind per cell if and only if a column is mixed", parts.cell_kinds.size());
    }
    if (const Kind kind = highest(parts.cell_kinds); kind >= Kind::mixed) {
        return expected("a cell kind up to 7", static_cast<unsigned>(kind));
    }
    return {};
}

std::string find_text_flaw(const GridParts& parts) {
    const auto& indexes = parts.text_indexes;
    if (const auto fall = std::ranges::adjacent_find(indexes, std::greater_equal{}); fall != indexes.end()) {
        return expected("a text index above " + std::to_string(*fall), *(fall + 1));
    }
    if (!indexes.empty() && indexes.back() >= parts.values.size()) {
        return expected("a text index inside the grid", indexes.back());
    }
    if (parts.text_strings.size() != indexes.size()) {
        return expected("one string number per text cell", parts.text_strings.size());
    }
    if (!indexes.empty() && std::ranges::max(parts.text_strings) >= parts.string_ends.size()) {
        return expected("a string number inside the table", std::ranges::max(parts.text_strings));
    }
    if (const auto fall = std::ranges::is_sorted_until(parts.string_ends); fall != parts.string_ends.end()) {
        return expected("string offsets that never fall", *fall);
    }
    if (parts.string_units.size() != (parts.string_ends.empty() ? 0 : parts.string_ends.back())) {
        return expected("text that ends at the last offset", parts.string_units.size());
    }
    return {};
}

} // namespace

std::string find_flaw(const GridParts& parts) {
    if (parts.shape.is_vector && parts.shape.columns != 1) {
        return expected("one column in a 1-D grid", parts.shape.columns);
    }
    if (cell_count(parts.shape.rows, parts.shape.columns) != parts.values.size()) {
        return expected("8 bytes for each cell of the shape", parts.values.size() * sizeof(double));
    }
    const auto flaw = find_kind_flaw(parts);
    return flaw.empty() ? find_text_flaw(parts) : flaw;
}

Grid Grid::verify(GridParts parts) {
    if (const auto flaw = find_flaw(parts); !flaw.empty()) {
        throw WireError(flaw);
    }
    return Grid(std::move(parts));
}

Grid Grid::of_one(const Cell& cell) {
    GridBuilder builder({.rows = 1, .columns = 1});
    builder.add(cell);
    return std::move(builder).finish();
}

std::size_t Grid::size_in_bytes() const {
    const auto numbers = 2 * parts_.text_indexes.size() + parts_.string_ends.size();
    return sizeof(Grid) + parts_.column_kinds.size() + parts_.cell_kinds.size() +
           parts_.values.size() * sizeof(double) + numbers * sizeof(std::uint32_t) +
           parts_.string_units.size() * sizeof(char16_t);
}

Cell Grid::at(std::size_t index) const {
    PYFORCALC_REQUIRES(index < parts_.values.size());
    const auto text = std::ranges::lower_bound(parts_.text_indexes, index);
    if (text != parts_.text_indexes.end() && *text == index) {
        const auto position = static_cast<std::size_t>(text - parts_.text_indexes.begin());
        return Cell::of_text(parts_.string(parts_.text_strings[position]));
    }
    return from_buffer(index, column_of<std::size_t>(index, parts_.shape.columns));
}

bool Grid::operator==(const Grid& other) const {
    bool same = shape() == other.shape();
    std::size_t index = 0;
    for_each([&](std::uint32_t, std::uint32_t, const Cell& cell) { same = same && cell == other.at(index++); });
    return same;
}

bool is_numeric(const Grid& grid) try {
    const bool numeric = grid.parts().text_indexes.empty();
    PYFORCALC_ENSURES(numeric || grid.at(grid.parts().text_indexes.front()).type == CellType::text);
    return numeric;
}
PYFORCALC_THROWS()

} // namespace pyforcalc::codec
