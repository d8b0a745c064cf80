#pragma once

#include "code_text/source.hpp"

namespace pyforcalc::code_text {

// "line 2: x = 1", with the depth of the indent, which a screen reader would not speak.
std::u16string spoken_line(const Source& source, std::size_t caret);

// What a screen reader says in a text field when the caret has moved from `before`: the selection, the new line, or the
// character or word that the caret has reached.
std::u16string spoken_move(const Source& source, std::size_t before, std::size_t caret, Span selection);

} // namespace pyforcalc::code_text
