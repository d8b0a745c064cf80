#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Until the view ends, it shows a bar for each cause (see cause.hpp) of which a cell is failing. One that the user has
// closed stays away.
void attach_infobars(const View& view);

} // namespace pyforcalc::ui
