#pragma once

// Reads formulas in the API's syntax.

#include <string_view>

namespace pyforcalc::calc {

bool calls_python(std::u16string_view formula);

} // namespace pyforcalc::calc
