#pragma once

#include "office/settle/python_cell.hpp"

namespace pyforcalc::calc {

// The formulas that call one of our functions, or use a named expression that runs Python, in Document's order.
std::vector<PythonCell> cells_reaching_python(const Document& document);

} // namespace pyforcalc::calc
