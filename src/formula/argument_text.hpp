#pragma once

// A call's arguments as text, in the API's syntax.

#include "formula/formula_text.hpp"

namespace pyforcalc::formula {

// The length of the first argument: up to a semicolon or closing bracket of the call's own.
std::size_t argument_length(std::u16string_view text);
// The code first. Each is a view into `formula`, without the spaces around it.
std::vector<std::u16string_view> arguments_of(std::u16string_view formula, const CallSite& call);

// What is inside, if the whole argument is one PY.RANGE(...).
std::optional<std::u16string> inside_typed(std::u16string_view argument);
// With or without PY.RANGE around it. An argument that is so already stays as it is.
std::u16string with_typing(std::u16string_view argument, bool is_typed);

} // namespace pyforcalc::formula
