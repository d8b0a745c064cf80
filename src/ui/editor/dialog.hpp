#pragma once

#include "ui/view.hpp"

#include <com/sun/star/awt/MessageBoxType.hpp>
#include <com/sun/star/awt/XDialog.hpp>

#include <functional>

namespace pyforcalc::ui::editor {

// oxt/dialogs/NAME.xdl, as a child of the view's window. Dispose of it before that window goes.
Reference<css::awt::XDialog> load_dialog(const View& view, const OUString& name);

void name_for_screen_readers(const Reference<css::awt::XDialog>& dialog, const OUString& id, const OUString& name);

// Waits for the user, and gives one of MessageBoxResults.
sal_Int16 message_over(const View& view, const Reference<css::awt::XDialog>& dialog, css::awt::MessageBoxType type,
                       sal_Int32 buttons, const std::string& text);

struct WindowReactions {
    std::function<void()> to_closing; // by the title bar or Escape; the dialog stays unless this closes it
    std::function<void()> to_activation;
};
void watch_window(const Reference<css::awt::XDialog>& dialog, WindowReactions reactions);

} // namespace pyforcalc::ui::editor
