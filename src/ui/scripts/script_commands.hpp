#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Both list the workbook's scripts, and offer to run one or to insert its button. They differ in what Enter does.
// No command runs a script by itself, because a document can have commands dispatched.
void choose_script_to_run(const View& view);
void choose_script_for_button(const View& view);

} // namespace pyforcalc::ui
