#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// A chart keeps a copy of its cells, which Calc renews after an edit, but not when a result comes from the background.
// From here on, the window's charts read their cells again once no cell waits any more.
void keep_charts_current(const View& view);

} // namespace pyforcalc::ui
