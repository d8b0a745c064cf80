#pragma once

#include "code_text/source.hpp"

namespace pyforcalc::code_text {

// For the address in the call of xl that the caret is in or just after: A1, $A$1, A$1, $A1 and round again, as F4 does
// in a formula. Nothing if there is no such call, or it holds a name.
std::optional<TextEdit> cycle_dollars(const Source& source, std::size_t caret);

} // namespace pyforcalc::code_text
