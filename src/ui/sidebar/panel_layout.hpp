#pragma once

#include "ui/controls.hpp"
#include "ui/sidebar/cell_page.hpp"

namespace pyforcalc::ui {

// Both are about the controls of dialogs/Sidebar.xdl.
void fill_panel(const Controls& controls, const CellPage& page);
// Leaves out the fields that are empty. The list keeps its place, so that it never moves under the mouse.
void lay_out_panel(const Controls& controls, const CellPage& page, const css::awt::Rectangle& panel);

} // namespace pyforcalc::ui
