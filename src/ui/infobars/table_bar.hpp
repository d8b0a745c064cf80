#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// The bar that tells of rows below a table which Python reads.
void attach_table_bar(const View& view);
// Its button's command.
void extend_short_table(const View& view);

} // namespace pyforcalc::ui
