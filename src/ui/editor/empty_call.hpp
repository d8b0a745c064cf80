#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// From now on, entering =PY() in this window opens the editor for that cell.
void open_editor_for_empty_calls(const View& view);

} // namespace pyforcalc::ui
