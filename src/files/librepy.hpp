#pragma once

// What LibrePy stores beside its formulas. Call these under a QuietEdit.

#include "workbook/workbook.hpp"

namespace pyforcalc::calc {

// Makes its initialization script ours, unless we have one.
void adopt_librepy_script(const Document& document);

// Whether it has ever spilled in this workbook.
bool has_librepy_spills(const Document& document);

// Computes each formula, and clears the values beside it only if each is what the formula now gives for that cell.
// LibrePy's list of spilled cells can't tell which of them the user has since changed or moved.
void clear_librepy_spills(Workbook& workbook, const std::vector<Formula>& origins);

// Gives each formula the spill mark, so that it spills even while spills are off.
void mark_librepy_spills(const Document& document, const std::vector<Formula>& origins);

} // namespace pyforcalc::calc
