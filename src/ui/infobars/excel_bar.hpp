#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// The bar that says what differs from Excel, in a workbook that came from there.
void attach_excel_bar(const View& view);
// Its button's command.
void show_excel_findings(const View& view);

} // namespace pyforcalc::ui
