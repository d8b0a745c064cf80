#pragma once

// Where a snapshot and a check get their facts.

#include "audit/anchors.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::calc {

// A worker of its own, with the workbook's trust and no initialization script. Throws, with a message for the user.
audit::AskPython start_auditor(Office& office, Workbook& workbook, kernel::IsCancelled is_cancelled);

// Of a workbook from Excel. None once it has been edited, when they may have moved or been put right.
std::vector<engine::CellNote> unconverted_cells_in(const Document& document);

// Also those that do so through a named expression.
std::vector<engine::PyFormula> cells_that_run_code(const Workbook& workbook);

// The code of one of the formula's calls, as people know it: with addresses for the marks, and a call of a function as
// gross(...). Nothing for PY.SPILL.
std::optional<std::u16string> shown_code(const engine::PyFormula& cell, std::u16string code);

} // namespace pyforcalc::calc
