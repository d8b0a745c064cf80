#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

bool office_has_windows();

// Whether the calculation in progress is for a person at a window. A macro or a program would take a placeholder for
// the result. Call it from inside a function, on the main thread.
bool calculates_for_a_person(const Document& document);

} // namespace pyforcalc::calc
