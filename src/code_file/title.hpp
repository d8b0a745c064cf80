#pragma once

// The words after "# %%" that say where a section belongs: "Sheet1.B2", "My sheet.B2:B90", "Initialization script".

#include "code_file/section.hpp"

#include <string_view>

namespace pyforcalc::code_file {

// Leaves out the call. It holds no "=", "{" or "[", at which Jupytext would end it.
std::string title_of(const std::optional<Place>& place);
// The reverse. Throws BadCodeFile.
std::optional<Place> place_titled(std::string_view title);

// For messages: "the script", "Sheet1.B2", "call 2 in Sheet1.B2".
std::string name_of(const std::optional<Place>& place);

} // namespace pyforcalc::code_file
