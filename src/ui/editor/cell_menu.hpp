#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Adds Edit Python in Cell to the context menu of this view's cells. Call it once for each view.
void extend_cell_menu(const View& view);

} // namespace pyforcalc::ui
