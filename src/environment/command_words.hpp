#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::environment {

// Splits at blanks, with a POSIX shell's quotes and backslashes and none of its expansions or operators.
// Nothing if a quote is left open.
std::optional<std::vector<std::string>> split_command(std::string_view text);

} // namespace pyforcalc::environment
