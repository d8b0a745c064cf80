#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui {

// Types "=GROSS(" into the selected cell, or "GROSS(" into the entry that is open, and leaves the user to go on. So
// nothing changes until they press Enter.
void type_call_of(const View& view, const OUString& function);

} // namespace pyforcalc::ui
