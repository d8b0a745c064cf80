#pragma once

#include "code_text/source.hpp"

namespace pyforcalc::code_text {

// What a call of xl would replace, if the code lacks a value at the selection: that, or an xl( that was just begun.
// Nothing in a string or a comment, or next to another value.
std::optional<Span> place_for_value(const Source& source, Span selection);

} // namespace pyforcalc::code_text
