#pragma once

#include "ui/controls.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui {

// Both are about the controls of dialogs/Sidebar.xdl.
void show_workbook_options(const View& view, const Controls& controls);
// Stores what the controls show, as one Undo step, and computes the workbook again. If it can't, it says why.
void store_workbook_options(const View& view, const Controls& controls);

} // namespace pyforcalc::ui
