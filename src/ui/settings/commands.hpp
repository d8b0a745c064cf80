#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Tools > Options, at our first page.
void open_settings_page(const View& view);
void open_external_editor_page(const View& view);

// Offers to trust the workbook as it is in the window, or to take its trust back.
void change_trust(const View& view);

} // namespace pyforcalc::ui
