#include "script/operations.hpp"

#include "office/cell_ranges.hpp"
#include "office/sheets/obstacles.hpp"
#include "ui/spills/line_edit.hpp"

#include <com/sun/star/beans/PropertyValue.hpp>
#include <com/sun/star/sheet/XCellRangeMovement.hpp>
#include <com/sun/star/table/TableSortField.hpp>
#include <com/sun/star/util/XSortable.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::script {
namespace {

struct Shift {
    Block block;
    bool is_vertical;
    bool deletes;

    [[nodiscard]] ui::Lines lines() const {
        ui::Lines found{.sheet = block.first.sheet, .are_rows = is_vertical, .are_deleted = deletes};
        found.start = block.first.*found.place();
        found.count = block.*found.size();
        return found;
    }
};

void shift_in_calc(const Document& document, const Shift& shift, bool takes_whole_lines) {
    using namespace css::sheet;
    const auto sheet = as<XCellRangeMovement>(document.sheet(shift.block.first.sheet));
    if (shift.deletes) {
        const auto lines = shift.is_vertical ? CellDeleteMode_ROWS : CellDeleteMode_COLUMNS;
        const auto cells = shift.is_vertical ? CellDeleteMode_UP : CellDeleteMode_LEFT;
        sheet->removeRange(address_of(shift.block), takes_whole_lines ? lines : cells);
    } else {
        const auto lines = shift.is_vertical ? CellInsertMode_ROWS : CellInsertMode_COLUMNS;
        const auto cells = shift.is_vertical ? CellInsertMode_DOWN : CellInsertMode_RIGHT;
        sheet->insertCells(address_of(shift.block), takes_whole_lines ? lines : cells);
    }
}

Json shift_cells(const Operation& operation) {
    const auto& document = operation.document();
    const Shift shift{
        .block = operation.block(), .is_vertical = operation.flag("vertical"), .deletes = operation.flag("deletes")};
    const auto& block = shift.block;
    const auto lines = shift.lines();
    const auto whole = document.whole_sheet(lines.sheet);
    operation.check_unprotected(lines.sheet);
    if (block.*lines.size() == whole.*lines.size()) {
        throw std::invalid_argument("Whole columns can only shift sideways, and whole rows up or down");
    }
    const bool takes_whole_lines = shift.is_vertical ? block.columns == whole.columns : block.rows == whole.rows;
    operation.step.catch_up();
    // Whole lines keep the order of the Python cells, unless they take one with them.
    if (takes_whole_lines && !shift.deletes) {
        operation.step.begin_change_of({.first = whole.last()});
    } else {
        operation.step.begin_change_of(takes_whole_lines ? block : document.used_block(lines.sheet));
    }
    auto& journal = operation.step.journal();
    journal.note(shift.deletes ? "cells deleted" : "cells inserted", document.name_of(block));
    if (shift.deletes) {
        journal.note_overwriting(document, block);
        operation.step.expect_broken_references();
        operation.step.left_behind().note_change(document, block);
    }
    journal.note_move();

    // Calc doesn't say whether it refused, but the cell after the block moves if it didn't.
    auto after = block.first;
    after.*lines.place() += shift.deletes ? lines.count : 0;
    const auto witness = whole.contains(after) ? document.range({.first = after}) : nullptr;
    auto spills = takes_whole_lines ? ui::arrays_across(document, block) : std::vector<Formula>();
    std::erase_if(spills, [](const Formula& array) { return !is_spill(array); });
    const auto command = [&] { shift_in_calc(document, shift, takes_whole_lines); };
    if (spills.empty()) {
        command();
    } else {
        ui::edit_lines(operation.step.view(), lines, spills, command);
    }
    if (witness.is() ? block_of_cells(witness).first == after : first_filled(document, {block}).has_value()) {
        throw std::runtime_error("Calc refused to " + std::string(shift.deletes ? "delete " : "insert at ") +
                                 document.name_of(block) +
                                 ". It would split an array, a spill, merged cells or a pivot table, or push cells off "
                                 "the sheet");
    }
    return {};
}

// By one column. Calc's sort is stable, so Python sorts by several from the last to the first.
Json sort_rows(const Operation& operation) {
    const auto& document = operation.document();
    const auto block = operation.block();
    css::table::TableSortField field;
    field.Field = operation.number("column", 0, block.columns - 1);
    field.IsAscending = static_cast<sal_Bool>(operation.flag("ascending"));
    operation.check_unprotected(block.first.sheet);
    operation.step.catch_up();
    if (const auto merged = first_merged(document, block)) {
        throw std::runtime_error("Calc can't sort merged cells, as in " + document.name_of({.first = *merged}));
    }
    for (const auto& formula : document.formulas_in(block)) {
        if (formula.block.rows * formula.block.columns > 1 && formula.block.meets(block)) {
            throw std::runtime_error("Calc can't sort the array or spill in " + document.name_of(formula.block) +
                                     ". Sort in its formula");
        }
    }
    operation.step.begin_change_of(block);
    operation.step.journal().note(document, "sorted", block);
    const auto option = [](const OUString& name, const Any& value) {
        return css::beans::PropertyValue(name, 0, value, css::beans::PropertyState_DIRECT_VALUE);
    };
    const std::array options{option("SortFields", Any(Sequence<css::table::TableSortField>(&field, 1))),
                             option("ContainsHeader", Any(false)),
                             option("IsSortColumns", Any(false)),
                             option("BindFormatsToContent", Any(true)),
                             option("IsCaseSensitive", Any(false)),
                             option("CopyOutputData", Any(false)),
                             option("IsUserListEnabled", Any(false))};
    as<css::util::XSortable>(document.range(block))->sort({options.data(), options.size()});
    return {};
}

} // namespace

Operations moving_operations() {
    return {{"shift", shift_cells}, {"sort", sort_rows}};
}

} // namespace pyforcalc::script
