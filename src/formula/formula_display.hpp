#pragma once

// Formulas as a person wrote them, without what Calc and the settling step add.

#include "formula/address.hpp"

#include <string>
#include <string_view>

namespace pyforcalc::formula {

// Takes the API's syntax. Add-ins' functions get their short names, the spill mark and the
// IF(...;PY.TEXTS();PY.NUMBERS()) around a call go, as do the references that complete a Python cell or a function.
// Code that is too long for one string literal is shown as one.
std::u16string as_written(std::u16string_view formula);

// True of an array formula whose size follows its result.
bool is_spill(const Formula& formula);

} // namespace pyforcalc::formula
