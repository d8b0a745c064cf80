#pragma once

#include "office/document.hpp"

namespace pyforcalc::ui::scripts {

// Calc loses a form button, or its name, on the way through .xlsx. So each save also lists the buttons in the
// document's properties. This puts back those that are listed and missing, and has later saves list them.
void keep_buttons_through_saves(const calc::Document& document);

} // namespace pyforcalc::ui::scripts
