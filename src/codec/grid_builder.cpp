#include "codec/grid_builder.hpp"

#include "codec/wire_error.hpp"
#include "contract/contract.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace pyforcalc::codec {

GridBuilder::GridBuilder(Shape shape) {
    if (!cell_count(shape.rows, shape.columns) || (shape.is_vector && shape.columns != 1)) {
        refuse("a grid's shape, with at most 2147483647 cells", shape.cells());
    }
    parts_.shape = shape;
    parts_.values.reserve(shape.cells());
    // One even without columns, so that a surplus cell reaches the check in finish().
    surveys_.resize(std::max<std::size_t>(shape.columns, 1));
}

void GridBuilder::add(const Cell& cell) {
    if (cell.type == CellType::blank) {
        add_blank();
    } else if (cell.type == CellType::error) {
        push(error_mark(cell.error));
    } else if (cell.type == CellType::text) {
        add_text(cell.text);
    } else if (cell.type == CellType::number || std::isnan(cell.number)) {
        add_number(cell.number);
    } else {
        const double number = cell.type == CellType::logical ? static_cast<double>(cell.number != 0) : cell.number;
        types_.resize(parts_.values.size(), CellType::number);
        types_.push_back(cell.type);
        surveys_[column_].note(cell.type, number);
        push(number);
    }
}

void GridBuilder::add_text(std::u16string_view text) {
    parts_.text_indexes.push_back(static_cast<std::uint32_t>(parts_.values.size()));
    parts_.text_strings.push_back(intern(text));
    add_blank();
}

std::uint32_t GridBuilder::intern(std::u16string_view text) {
    if (parts_.string_ends.size() * 2 >= slots_.size()) {
        grow_slots();
    }
    const auto hash = static_cast<std::uint32_t>(std::hash<std::u16string_view>{}(text));
    const auto mask = slots_.size() - 1;
    auto place = hash & mask;
    for (; slots_[place].string_after != 0; place = (place + 1) & mask) {
        if (slots_[place].hash == hash && parts_.string(slots_[place].string_after - 1) == text) {
            return slots_[place].string_after - 1;
        }
    }
    const auto end = parts_.string_units.size() + text.size();
    if (end > std::numeric_limits<std::uint32_t>::max()) {
        refuse("at most 4294967295 code units of distinct text", end);
    }
    parts_.string_units.append(text);
    parts_.string_ends.push_back(static_cast<std::uint32_t>(end));
    slots_[place] = {.hash = hash, .string_after = static_cast<std::uint32_t>(parts_.string_ends.size())};
    return slots_[place].string_after - 1;
}

void GridBuilder::grow_slots() {
    std::vector<Slot> larger(std::max<std::size_t>(8, slots_.size() * 4));
    const auto mask = larger.size() - 1;
    for (const auto& slot : slots_) {
        if (slot.string_after != 0) {
            auto place = slot.hash & mask;
            while (larger[place].string_after != 0) {
                place = (place + 1) & mask;
            }
            larger[place] = slot;
        }
    }
    slots_ = std::move(larger);
}

void GridBuilder::assign_cell_kinds() {
    types_.resize(parts_.values.size(), CellType::number);
    parts_.cell_kinds.reserve(types_.size());
    for (std::size_t index = 0; index < types_.size(); ++index) {
        const double value = parts_.values[index];
        const bool numeric = !std::isnan(value) || cell_of_nan(value).is_numeric();
        const auto& survey = surveys_[column_of(index, surveys_.size())];
        parts_.cell_kinds.push_back(numeric ? survey.cell_kind(types_[index]) : Kind::none);
    }
}

Grid GridBuilder::finish() && try {
    if (parts_.values.size() != parts_.shape.cells()) {
        refuse(std::to_string(parts_.shape.cells()) + " cells in rows of equal length", parts_.values.size());
    }
    parts_.column_kinds.reserve(parts_.shape.columns);
    for (std::size_t column = 0; column < parts_.shape.columns; ++column) {
        parts_.column_kinds.push_back(surveys_[column].column_kind());
    }
    if (std::ranges::find(parts_.column_kinds, Kind::mixed) != parts_.column_kinds.end()) {
        assign_cell_kinds();
    }
    PYFORCALC_INVARIANT(find_flaw(parts_).empty());
    return Grid(std::move(parts_));
}
PYFORCALC_THROWS(WireError)

} // namespace pyforcalc::codec
