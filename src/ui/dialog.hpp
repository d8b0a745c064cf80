#pragma once

#include "ui/view.hpp"

#include <com/sun/star/awt/XDialog.hpp>

#include <functional>

namespace pyforcalc::ui {

// oxt/dialogs/NAME.xdl, as a child of the view's window. Dispose of it before that window goes.
Reference<css::awt::XDialog> load_dialog(const View& view, const OUString& name);

struct WindowReactions {
    std::function<void()> to_closing; // by the title bar or Escape; the dialog stays unless this closes it
    std::function<void()> to_focus;   // when it comes and when it goes
};
void watch_window(const Reference<css::awt::XDialog>& dialog, WindowReactions reactions);

} // namespace pyforcalc::ui
