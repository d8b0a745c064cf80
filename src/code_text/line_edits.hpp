#pragma once

#include "code_text/text_edit.hpp"

namespace pyforcalc::code_text {

// The new line has the indent of the one before, and one level more after a colon.
TextEdit break_line(std::u16string_view code, Span selection);
// With no selection, spaces up to the next level. Otherwise a level more for each of its lines.
TextEdit indent(std::u16string_view code, Span selection);
TextEdit outdent(std::u16string_view code, Span selection);
// Makes comments of the selection's lines, or code of them if all are comments.
TextEdit toggle_comment(std::u16string_view code, Span selection);

} // namespace pyforcalc::code_text
