#pragma once

#include "office/uno.hpp"

#include <com/sun/star/frame/XController.hpp>

namespace pyforcalc::calc {

// True while the user types into a cell of this view, or picks cells for a dialog.
bool is_editing(const Reference<css::frame::XController>& view);

} // namespace pyforcalc::calc
