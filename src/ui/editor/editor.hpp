#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// A window has one editor for its cells, which moves to the active cell, and one for the script. Each of these opens or
// raises it. The sheet stays usable meanwhile.
void edit_cell(const View& view);
void edit_script(const View& view);

// The next Run in each of the workbook's editors gets a new Python.
void reset_previews(const View& view);

} // namespace pyforcalc::ui
