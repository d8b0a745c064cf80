#pragma once

#include <string>

namespace pyforcalc::code_text {

// For showing code in a narrow box. A long line goes on below, indented further, and with a backslash where Python
// needs one, so that a copy still runs. A string, comment or name that is too long stays whole.
std::u16string folded_to(std::size_t columns, std::u16string code);

} // namespace pyforcalc::code_text
