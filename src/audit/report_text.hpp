#pragma once

// Reports for a reader. They may hold the workbook's own text, control characters included.

#include "audit/canonical_json.hpp"

namespace pyforcalc::audit {

// Long lists are cut, and say so.
std::string comparison_text(const Json& report);

std::string check_text(const Json& report);

// For an assistant, and so of bounded length.
std::string check_context(const Json& report);
std::string open_cards_text(const Json& cards);

} // namespace pyforcalc::audit
