#pragma once

// What the editor's window keeps in the user's settings.

#include "ui/view.hpp"

#include <com/sun/star/awt/XDialog.hpp>

namespace pyforcalc::ui::editor {

// Gives it the size and the box "stay" that the last one had. It goes to the right of the view's window, which leaves
// the first columns free for picking.
void restore_window(const Reference<css::awt::XDialog>& dialog, const View& view);
void remember_window(const Reference<css::awt::XDialog>& dialog, const View& view);

} // namespace pyforcalc::ui::editor
