#include "script/operations.hpp"

#include "edit/address.hpp"
#include "formula/formula_display.hpp"
#include "formula/python_cell.hpp"
#include "office/cell_ranges.hpp"
#include "office/short_text.hpp"
#include "office/typed_range.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/awt/Point.hpp>
#include <com/sun/star/awt/Size.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>

#include <algorithm>

namespace pyforcalc::script {
namespace {

Json resolve_address(const Operation& operation) {
    const auto home = operation.has("sheet") ? std::optional(operation.sheet()) : std::nullopt;
    return operation.place_of(block_at(operation.document(), to_utf8(operation.text("address")), home));
}

Json read_values(const Operation& operation) {
    operation.step.catch_up();
    const auto& document = operation.document();
    operation.returned.emplace_back(read_typed_range(operation.step.view().context, document.model(),
                                                     document.range(operation.block()),
                                                     operation.trial.settings().limits, Circularity::is_an_error));
    return {};
}

Json read_reference(const Operation& operation) {
    operation.step.catch_up();
    auto cells =
        operation.trial.read_reference(*Office::get(operation.step.view().context), operation.step.workbook(),
                                       active_sheet(operation.document()), view_of(operation.text("reference")));
    operation.returned.push_back(std::move(cells.argument));
    return {{"role", valid_utf8(cells.role)}, {"tail", valid_utf8(cells.tail)}};
}

Json read_formulas(const Operation& operation) {
    operation.step.catch_up();
    auto found = Json::array();
    for (const auto& formula : operation.document().formulas_in(operation.block())) {
        const auto& [first, rows, columns] = formula.block;
        Json entry{{"block", {first.row, first.column, rows, columns}},
                   {"formula", valid_utf8(as_written(formula.text))},
                   {"is_array", formula.is_array && !is_spill(formula)}};
        const auto text = FormulaText::parse(formula.text);
        if (const auto* site = text.python_cell()) {
            const auto cell = PythonCell::of(formula.text, *site);
            entry["python"] = cell ? Json(valid_utf8(cell->written_code())) : Json();
        }
        found.push_back(std::move(entry));
    }
    return found;
}

// The runs of filled cells in one row or column, as pairs of first and last.
Json read_filled_runs(const Operation& operation) {
    operation.step.catch_up();
    const auto line = operation.block();
    const auto along = line.rows > 1 ? &Position::row : &Position::column;
    std::vector<std::pair<std::int32_t, std::int32_t>> runs;
    for (const auto& found : filled_areas_in_order(operation.document(), line)) {
        const auto area = found.overlap(line);
        if (area && !runs.empty() && runs.back().second + 1 >= area->first.*along) {
            runs.back().second = area->last().*along;
        } else if (area) {
            runs.emplace_back(area->first.*along, area->last().*along);
        }
    }
    return runs;
}

Json read_surroundings(const Operation& operation) {
    operation.step.catch_up();
    const auto block = operation.block();
    const auto& document = operation.document();
    const auto cursor =
        document.sheet(block.first.sheet)->createCursorByRange(as<css::sheet::XSheetCellRange>(document.range(block)));
    if (operation.flag("merged")) {
        cursor->collapseToMergedArea();
    } else {
        cursor->collapseToCurrentRegion();
    }
    return operation.place_of(block_of_cells(cursor));
}

// Cells that only have formats don't count.
Json read_used(const Operation& operation) {
    operation.step.catch_up();
    const auto used = operation.document().used_block(operation.sheet());
    const auto areas = filled_areas(operation.document().range(used));
    Position first = areas.empty() ? used.first : used.last();
    Position last = used.first;
    for (const auto& area : areas) {
        for (const auto along : {&Position::row, &Position::column}) {
            first.*along = std::min(first.*along, area.first.*along);
            last.*along = std::max(last.*along, area.last().*along);
        }
    }
    return operation.place_of(
        {.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1});
}

Json read_rectangle(const Operation& operation) {
    operation.step.catch_up();
    const auto cells = operation.document().range(operation.block());
    const auto corner = property_of(cells, "Position").get<css::awt::Point>();
    const auto size = property_of(cells, "Size").get<css::awt::Size>();
    return {corner.X, corner.Y, size.Width, size.Height};
}

} // namespace

Operations reading_operations() {
    return {{"resolve", resolve_address},        {"values", read_values},           {"xl", read_reference},
            {"formulas", read_formulas},         {"filled_runs", read_filled_runs}, {"used", read_used},
            {"surroundings", read_surroundings}, {"rectangle", read_rectangle}};
}

} // namespace pyforcalc::script
