#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// From now on, entering =PY() in this window opens the editor for that cell.
void open_editor_for_empty_calls(const View& view);
// For an editor that is closed without any code: the cell would be left with an error.
void clear_empty_call(const calc::Document& document, const calc::Position& position);

} // namespace pyforcalc::ui
