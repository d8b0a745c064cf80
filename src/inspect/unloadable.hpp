#pragma once

#include "engine/reports.hpp"
#include "office/document.hpp"

#include <vector>

namespace pyforcalc::calc {

class Workbook;

// Cells whose Python never reaches us, so that nothing else would report them: Calc can't parse the formula, or it
// calls Python by a name that isn't ours. `engine::Failures::all` adds those that show no error, as under IFERROR.
std::vector<engine::CellFailure> find_unloadable_python(const Document& document, engine::Failures which);

// Adds those that show an error, in place of whatever else is said about the same cells.
void add_unloadable_python(const Document& document, std::vector<engine::CellFailure>& failures);
void add_in_place_of_others(const std::vector<engine::CellFailure>& added, std::vector<engine::CellFailure>& failures);

// Adds the formulas that name a function of the initialization script, but could not be made to call it.
void add_uncalled_functions(Workbook& workbook, std::vector<engine::CellFailure>& failures);

} // namespace pyforcalc::calc
