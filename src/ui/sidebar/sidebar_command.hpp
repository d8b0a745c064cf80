#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Shows the Python panel, and gives it the keyboard. The office's own F6 can't enter an extension's panel.
void go_to_sidebar(const View& view);

} // namespace pyforcalc::ui
