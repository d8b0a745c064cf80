#pragma once

#include <string_view>

namespace pyforcalc::formula {

// Whether a formula seems to give a range to what takes one value, as in SUM(A1:A9*B1:B9). Outside an array formula,
// Calc then takes the one cell in line with the formula, with no error. This is a guess from the text, fit for a note.
bool seems_to_need_array(std::u16string_view text);

} // namespace pyforcalc::formula
