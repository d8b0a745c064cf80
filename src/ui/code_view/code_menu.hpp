#pragma once

#include "ui/uno.hpp"

#include <com/sun/star/awt/Point.hpp>
#include <com/sun/star/awt/XWindowPeer.hpp>

namespace pyforcalc::ui::code_view {

// The code's context menu. Each entry presses a key in the control that has the keyboard. It waits for the user.
void show_code_menu(const Reference<XComponentContext>& context, const Reference<css::awt::XWindowPeer>& window,
                    const css::awt::Point& point, bool has_selection, bool is_editable);

} // namespace pyforcalc::ui::code_view
