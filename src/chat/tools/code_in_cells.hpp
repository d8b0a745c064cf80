#pragma once

#include "office/document.hpp"

namespace pyforcalc::chat {

// Whether any cell, name, conditional format or validity rule runs code that isn't written out in its own formula. A
// value anywhere could then become code. Computes nothing.
bool takes_code_from_cells(const calc::Document& document);

} // namespace pyforcalc::chat
