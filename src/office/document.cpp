#include "office/document.hpp"

#include "formula/formula_text.hpp"
#include "office/cell_ranges.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/document/XUndoManagerSupplier.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XArrayFormulaRange.hpp>
#include <com/sun/star/sheet/XCalculatable.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XCellRangeFormula.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <com/sun/star/sheet/XSheetCellRangeContainer.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/sheet/XSpreadsheetDocument.hpp>
#include <com/sun/star/sheet/XUsedAreaCursor.hpp>

#include <algorithm>
#include <map>

namespace pyforcalc::calc {
namespace {

Reference<css::container::XIndexAccess> sheets_of(const Reference<css::beans::XPropertySet>& model) {
    return as<css::container::XIndexAccess>(as<css::sheet::XSpreadsheetDocument>(model)->getSheets());
}

std::optional<Formula> read_formula(const Reference<css::sheet::XSpreadsheet>& sheet, const Position& position) {
    const auto cell = sheet->getCellByPosition(position.column, position.row);
    if (cell->getType() != css::table::CellContentType_FORMULA) {
        return std::nullopt;
    }
    const auto text = cell->getFormula();
    if (!text.startsWith("{")) {
        return Formula{.block = {.first = position}, .text = to_utf16(text)};
    }
    const auto cursor = sheet->createCursorByRange(as<css::sheet::XSheetCellRange>(cell));
    cursor->collapseToCurrentArray();
    return Formula{
        .block = block_of_cells(cursor), .text = to_utf16(text.copy(1, text.getLength() - 2)), .is_array = true};
}

// Asks for no kind of result, but Calc must compute each formula to know that.
void compute_cells(const Reference<XInterface>& cells) {
    as<css::sheet::XCellRangesQuery>(cells)->queryFormulaCells(0);
}

// Every cell from `first` down to `last_row` holds a formula. Reading many at once is twice as quick, but each cell of
// an array would come with the array's text. So the pieces grow only while there is no array, which is passed in one
// move.
void visit_formulas_down(const Reference<css::sheet::XSpreadsheet>& sheet, Position first, std::int32_t last_row,
                         const std::function<void(Formula)>& visit) {
    constexpr std::int32_t most_rows = 1024;
    for (std::int32_t rows = 1; first.row <= last_row; rows = std::min(rows * 2, most_rows)) {
        const auto cells = sheet->getCellRangeByPosition(first.column, first.row, first.column,
                                                         std::min(first.row + rows - 1, last_row));
        const auto texts = as<css::sheet::XCellRangeFormula>(cells)->getFormulaArray();
        for (const auto& row : items(texts)) {
            auto formula = row[0].startsWith("{") ? read_formula(sheet, first).value()
                                                  : Formula{.block = {.first = first}, .text = to_utf16(row[0])};
            // An Undo can leave a piece of an array behind, for which Calc names a block that doesn't reach the piece.
            first.row = std::max(first.row, formula.block.last().row) + 1;
            const bool is_array = formula.is_array;
            visit(std::move(formula));
            if (is_array) {
                rows = 1;
                break;
            }
        }
    }
}

void collect_formulas(const Reference<css::sheet::XSpreadsheet>& sheet, const Block& area, bool only_python,
                      std::map<Position, Formula>& found) {
    for (auto first = area.first; first.column <= area.last().column; ++first.column) {
        visit_formulas_down(sheet, first, area.last().row, [&](Formula formula) {
            if (!only_python || calls_python(formula.text)) {
                const auto position = formula.block.first;
                found.emplace_hint(found.end(), position, std::move(formula));
            }
        });
    }
}

void append_formulas(const Reference<css::sheet::XSpreadsheet>& sheet, const Reference<XInterface>& cells,
                     bool only_python, std::vector<Formula>& formulas) {
    std::map<Position, Formula> found;
    for (const auto& area : formula_areas(cells)) {
        collect_formulas(sheet, area, only_python, found);
    }
    for (auto& [position, formula] : found) {
        formulas.push_back(std::move(formula));
    }
}

} // namespace

Position position_of(const css::table::CellAddress& address) {
    return {.sheet = address.Sheet, .row = address.Row, .column = address.Column};
}

Block block_of(const css::table::CellRangeAddress& address) {
    return {.first = {.sheet = address.Sheet, .row = address.StartRow, .column = address.StartColumn},
            .rows = address.EndRow - address.StartRow + 1,
            .columns = address.EndColumn - address.StartColumn + 1};
}

Block block_of_cells(const Reference<XInterface>& cells) {
    return block_of(as<css::sheet::XCellRangeAddressable>(cells)->getRangeAddress());
}

std::int32_t Document::sheet_count() const {
    return sheets_of(model_)->getCount();
}

Reference<css::sheet::XSpreadsheet> Document::sheet(std::int32_t index) const {
    return as<css::sheet::XSpreadsheet>(sheets_of(model_)->getByIndex(index));
}

Reference<css::table::XCell> Document::cell(const Position& position) const {
    return sheet(position.sheet)->getCellByPosition(position.column, position.row);
}

Reference<css::table::XCellRange> Document::range(const Block& block) const {
    const auto& first = block.first;
    return sheet(first.sheet)
        ->getCellRangeByPosition(first.column, first.row, first.column + block.columns - 1, first.row + block.rows - 1);
}

Block Document::whole_sheet(std::int32_t index) const {
    return block_of_cells(sheet(index));
}

Block Document::used_block(std::int32_t index) const {
    const auto cursor = sheet(index)->createCursor();
    as<css::sheet::XUsedAreaCursor>(cursor)->gotoEndOfUsedArea(0);
    const auto last = block_of_cells(cursor).last();
    return {.first = {.sheet = index}, .rows = last.row + 1, .columns = last.column + 1};
}

std::string Document::name_of(const Block& block) const {
    return to_utf8(from_utf16(relative_name_of(range(block))));
}

Reference<css::document::XUndoManager> Document::undo_manager() const {
    return as<css::document::XUndoManagerSupplier>(model_)->getUndoManager();
}

bool Document::calculates_automatically() const {
    return as<css::sheet::XCalculatable>(model_)->isAutomaticCalculationEnabled() != 0;
}

bool Document::rounds_values() const {
    return model_->getPropertyValue("CalcAsShown").get<bool>();
}

std::vector<Formula> Document::python_formulas() const {
    std::vector<Formula> formulas;
    for (std::int32_t index = 0, count = sheet_count(); index < count; ++index) {
        const auto cells = sheet(index);
        append_formulas(cells, cells, true, formulas);
    }
    return formulas;
}

std::vector<Formula> Document::formulas_in(const Block& block) const {
    std::vector<Formula> formulas;
    append_formulas(sheet(block.first.sheet), range(block), false, formulas);
    return formulas;
}

std::optional<Formula> Document::formula_at(const Position& position) const {
    return read_formula(sheet(position.sheet), position);
}

bool Document::is_in_dynamic_array(const Position& position) const {
    const auto one = cell(position);
    return !as<css::sheet::XArrayFormulaRange>(one)->getArrayFormula().isEmpty() && !one->getFormula().startsWith("{");
}

void Document::without_undo(const std::function<void()>& edit) const {
    const auto undo = undo_manager();
    undo->lock();
    const AtExit unlock([&] { undo->unlock(); });
    edit();
}

void Document::enter(const Formula& formula) const {
    if (is_in_dynamic_array(formula.block.first)) {
        throw std::runtime_error("Calc spills the formula in " + name_of({.first = formula.block.first}) +
                                 " by itself, so Python can't rewrite it. Delete it first");
    }
    const auto text = from_utf16(with_plain_ref_errors(formula.text));
    if (!formula.is_array) {
        without_undo([&] { cell(formula.block.first)->setFormula(text); });
        return;
    }
    // A cell that is General as it joins an array takes the first cell's format, and an amount would show as a date.
    const auto first_format = number_format_at(formula.block.first);
    std::map<std::int32_t, std::vector<Block>> general;
    for (const auto& [part, key] : is_general(first_format) ? FormatParts() : number_formats(formula.block)) {
        if (is_general(key)) {
            general[key].push_back(part);
        }
    }
    const AtExit restore([&] {
        for (const auto& [key, parts] : general) {
            set_number_format(parts, key);
        }
    });
    for (const auto& [key, parts] : general) {
        set_number_format(parts, first_format);
    }
    without_undo([&] { as<css::sheet::XArrayFormulaRange>(range(formula.block))->setArrayFormula(text); });
}

// One list of ranges can't tell sheets apart: Calc would format the same cells on each.
void Document::set_number_format(const std::vector<Block>& blocks, std::int32_t key) const {
    std::map<std::int32_t, std::vector<css::table::CellRangeAddress>> by_sheet;
    for (const auto& block : blocks) {
        const auto& [sheet, row, column] = block.first;
        by_sheet[sheet].emplace_back(static_cast<sal_Int16>(sheet), column, row, block.last().column, block.last().row);
    }
    for (const auto& [sheet, addresses] : by_sheet) {
        const auto cells = create<css::sheet::XSheetCellRangeContainer>("com.sun.star.sheet.SheetCellRanges");
        cells->addRangeAddresses({addresses.data(), static_cast<sal_Int32>(addresses.size())}, 0);
        without_undo([&] { as<css::beans::XPropertySet>(cells)->setPropertyValue("NumberFormat", Any(key)); });
    }
}

void Document::set_autocalculate(bool is_on) const {
    as<css::sheet::XCalculatable>(model_)->enableAutomaticCalculation(static_cast<sal_Bool>(is_on));
}

Formula Document::replace(const Formula& old_formula, const Formula& new_formula) const {
    // Entering covers the rest, but Calc refuses to cover only part of an array.
    if (old_formula.is_array && (!new_formula.is_array || !old_formula.block.beyond(new_formula.block).empty())) {
        without_undo([&] {
            as<css::sheet::XSheetOperation>(range(old_formula.block))->clearContents(css::sheet::CellFlags::FORMULA);
        });
    }
    enter(new_formula);
    auto entered = formula_at(new_formula.block.first);
    if (!entered || entered->block != new_formula.block) {
        enter(old_formula);
        throw std::runtime_error("Calc refused to resize the formula in " + name_of(old_formula.block));
    }
    return std::move(*entered);
}

std::int32_t Document::error_at(const Position& position) const {
    return cell(position)->getError();
}

Any Document::value_at(const Position& position) const {
    const auto rows = as<css::sheet::XCellRangeData>(cell(position))->getDataArray();
    return rows[0][0];
}

std::int32_t Document::number_format_at(const Position& position) const {
    return number_format_of(cell(position));
}

FormatParts Document::number_formats(const Block& block) const {
    if (block.rows == 1 && block.columns == 1) {
        return {{block, number_format_at(block.first)}};
    }
    FormatParts parts;
    for_each_number_format(range(block), [&](std::int32_t key, std::span<const css::table::CellRangeAddress> areas) {
        for (const auto& area : areas) {
            parts.emplace_back(block_of(area), key);
        }
    });
    return parts;
}

void Document::compute_outdated(const Block& block) const {
    compute_cells(range(block));
}

void Document::calculate_all() const {
    as<css::sheet::XCalculatable>(model_)->calculateAll();
}

} // namespace pyforcalc::calc
