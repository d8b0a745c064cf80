#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Newer offices enter FILTER, SORT and their kin as an array of the size that the result has at that moment, and never
// change it. A Python table inside may not be ready then, and may grow later. This bar offers a spill instead.
void attach_array_bar(const View& view);
// Its button's command.
void spill_typed_array(const View& view);

} // namespace pyforcalc::ui
