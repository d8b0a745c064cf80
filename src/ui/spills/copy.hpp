#pragma once

#include "ui/spills/edits.hpp"

namespace pyforcalc::ui {

// Calc copies nothing from a selection that holds part of an array. Of a spill's first cell alone this copies the
// formula, and of any other part the values. Empty if the selection cuts no spill.
SpillEdit plan_copy(const View& view);

} // namespace pyforcalc::ui
