#pragma once

#include "ui/view.hpp"

#include <functional>

namespace pyforcalc::ui {

// Runs a command that may show a dialog, and calls `after` once Calc has acted on the answer. In newer offices the
// command returns while its dialog is still open, and so does this.
void run_through_dialog(const View& view, const std::function<void()>& command, std::function<void()> after);

} // namespace pyforcalc::ui
