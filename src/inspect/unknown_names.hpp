#pragma once

#include "engine/reports.hpp"
#include "office/document.hpp"

#include <vector>

namespace pyforcalc::calc {

// Cells that show an error because they call Python by a name that Calc doesn't know, and that the import job couldn't
// repair. Their Python never ran, so nothing else would report them.
std::vector<engine::CellFailure> find_unknown_python_names(const Document& document);

} // namespace pyforcalc::calc
