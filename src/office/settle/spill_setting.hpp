#pragma once

#include "office/uno.hpp"

namespace pyforcalc::calc {

// The setting Spill/Enabled. While it is off, only formulas with the spill mark spill, and they keep the mark when they
// shrink to one cell.
bool are_spills_enabled(const Reference<XComponentContext>& context);

} // namespace pyforcalc::calc
