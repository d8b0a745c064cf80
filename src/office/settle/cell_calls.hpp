#pragma once

#include "office/evaluator.hpp"
#include "office/settle/python_cell.hpp"

namespace pyforcalc::calc {

// The calls that a formula last made, in order; `observe` sees each. A probe takes Calc as long as the cell's filled
// column is, so this probes only if the arguments can't be read from the sheet. Call it under a QuietEdit.
std::vector<kernel::AnsweredCall> calls_of(const Document& document, Evaluator& evaluator, const PythonCell& cell,
                                           const std::function<void(const codec::Call&)>& observe = {});

} // namespace pyforcalc::calc
