#pragma once

// Text and numbers as constants in a formula.

#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::formula {

// The value of an argument that is nothing but strings and UNICHAR(n), joined by &.
std::optional<std::u16string> literal_of(std::u16string_view argument);
// Such an argument for any text, in pieces that Calc and both file formats keep exactly.
std::u16string literal_for(std::u16string_view text);
// One string in quotes, whatever its length.
std::u16string as_string(std::u16string_view text);
// Takes one string off the front and appends its value. False if there is none, or it has no end.
bool take_string(std::u16string_view& formula, std::u16string& value);

// The value of an argument that is one number, with or without a sign.
std::optional<double> number_of(std::u16string_view argument);

// All that stands between double quotes, without any quote. Saved pictures' names hold a digest of this, so it must not
// change: unlike the lexer, it also counts a double quote in a sheet's name.
std::u16string strings_in(std::u16string_view formula);

} // namespace pyforcalc::formula
