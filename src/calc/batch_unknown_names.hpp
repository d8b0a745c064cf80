#pragma once

#include "calc/document.hpp"
#include "calc/failures.hpp"

#include <vector>

namespace pyforcalc::calc {

// Cells that show #NAME? because the file spells our function in a way that Calc doesn't load, as files written by a
// script or by another extension do. Their Python never ran, so nothing else would report them.
std::vector<CellFailure> find_unknown_python_names(const Document& document);

} // namespace pyforcalc::calc
