#pragma once

// Text that is valid UTF-8 and of a bounded length, which counts UTF-16 units.

#include <string>
#include <string_view>

namespace pyforcalc::calc {

// The index, or the next one if it lies inside a character.
std::size_t boundary_near(std::u16string_view text, std::size_t index);

// Half a surrogate pair becomes U+FFFD.
std::string valid_utf8(std::u16string_view text);

// Takes any bytes. Text that is too long loses its middle, and says so there.
std::string shortened(std::string_view text, std::size_t longest);

} // namespace pyforcalc::calc
