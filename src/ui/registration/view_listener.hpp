#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Until the view ends, hears its commands, keys and clicks before Calc does, for those that meet a spill.
void listen_for_spill_edits(const View& view);

} // namespace pyforcalc::ui
