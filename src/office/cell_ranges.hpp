#pragma once

// Questions to Calc's own objects for cells: a cell, a range, a cursor or a sheet.

#include "office/document.hpp"

namespace pyforcalc::calc {

// "$'a$b'.$A$1:$B$2". Only this tells of a range that spans sheets.
OUString absolute_name_of(const Reference<XInterface>& cells);
bool spans_sheets(const Reference<XInterface>& cells);
// "'a$b'.A1:B2"
std::u16string relative_name_of(const Reference<XInterface>& cells);

// The parts that hold what these css::sheet::CellFlags name. Asked about columns past the last one in use, Calc
// answers with cells of that last one.
std::vector<Block> areas_holding(const Reference<XInterface>& cells, sal_Int16 flags);
std::vector<Block> formula_areas(const Reference<XInterface>& cells);
// Those whose formulas show errors. Calc computes each formula to know that.
std::vector<Block> error_areas(const Reference<XInterface>& cells);
// Those that hold a number, text or a formula.
std::vector<Block> filled_areas(const Reference<XInterface>& cells);

// By key; 0 is General.
std::int32_t number_format_of(const Reference<css::table::XCell>& cell);
// Visits each group of areas whose cells are formatted alike.
void for_each_number_format(
    const Reference<css::table::XCellRange>& range,
    const std::function<void(std::int32_t key, std::span<const css::table::CellRangeAddress> areas)>& visit);

} // namespace pyforcalc::calc
