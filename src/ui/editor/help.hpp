#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Shows the package's own page, so it needs neither a network nor a browser.
void show_help(const View& view);

} // namespace pyforcalc::ui
