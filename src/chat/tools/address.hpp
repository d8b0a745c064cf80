#pragma once

#include "calc/document.hpp"

#include <string_view>

namespace pyforcalc::chat {

// The cells at an address as people and models write it, or of a named range. Whole rows and columns reach the sheet's
// edge. Throws, listing the sheets.
calc::Block block_at(const calc::Document& document, std::string_view address);

} // namespace pyforcalc::chat
