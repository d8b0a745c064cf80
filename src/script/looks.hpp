#pragma once

#include "script/operations.hpp"

namespace pyforcalc::script {

using PropertyValues = std::vector<std::pair<OUString, Any>>;

// The properties of cells, or of a cell style, for an object such as {"bold": 150, "color": 255}. Throws for any that
// a script can't set.
PropertyValues properties_for(const Document& document, const Json& look);

} // namespace pyforcalc::script
