#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui::scripts {

// From now on, the buttons that are on the active sheet run their scripts.
void hear_presses(const View& view);
// The same for as long as the view lasts, whichever sheet it shows and whatever is pasted there.
void keep_hearing_presses(const View& view);

} // namespace pyforcalc::ui::scripts
