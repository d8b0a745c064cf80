#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Each opens an editor, or raises the one that is open for the same thing. The sheet stays usable meanwhile.
void edit_cell(const View& view);
void edit_script(const View& view);

} // namespace pyforcalc::ui
