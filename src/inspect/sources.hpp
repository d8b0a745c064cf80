#pragma once

// Where a snapshot and a check get their facts.

#include "audit/anchors.hpp"
#include "office/settle/python_cell.hpp"
#include "office/workbook.hpp"

namespace pyforcalc::calc {

// A worker of its own, with the workbook's trust and no initialization script. Throws, with a message for the user.
audit::AskPython start_auditor(Office& office, Workbook& workbook, kernel::IsCancelled is_cancelled);

// Also those that do so through a named expression.
std::vector<PythonCell> cells_that_run_code(const Document& document);

// The code of each call, where the formula or the cells that it names hold it.
std::vector<std::optional<std::u16string>> written_codes(const Document& document, const PythonCell& cell);

// Shows the formula's calls, of which there may be none. Call it inside Workbook::examine.
void watch_calls(Workbook& workbook, const PythonCell& cell, const std::function<void(const codec::Call&)>& observe);

} // namespace pyforcalc::calc
