#include "ui/code_view/code_menu.hpp"

#include <com/sun/star/awt/Key.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>
#include <com/sun/star/awt/PopupMenu.hpp>
#include <com/sun/star/awt/PopupMenuDirection.hpp>
#include <com/sun/star/awt/XToolkitRobot.hpp>

#include <array>

namespace pyforcalc::ui::code_view {

void show_code_menu(const Reference<XComponentContext>& context, const Reference<css::awt::XWindowPeer>& window,
                    const css::awt::Point& point, bool has_selection, bool is_editable) {
    namespace key = css::awt::Key;
    struct Entry {
        const char* label;
        sal_Int16 key; // with Ctrl
        bool is_enabled;
    };
    const std::array entries{Entry{.label = "~Undo", .key = key::Z, .is_enabled = is_editable},
                             Entry{.label = "Cu~t", .key = key::X, .is_enabled = is_editable && has_selection},
                             Entry{.label = "~Copy", .key = key::C, .is_enabled = has_selection},
                             Entry{.label = "~Paste", .key = key::V, .is_enabled = is_editable},
                             Entry{.label = "Select ~All", .key = key::A, .is_enabled = true},
                             Entry{.label = "Toggle Co~mment", .key = key::DIVIDE, .is_enabled = is_editable},
                             Entry{.label = "~Find and Replace", .key = key::F, .is_enabled = true}};
    // The window may close while the menu is open, so what is needed afterwards is taken first.
    const auto robot = as<css::awt::XToolkitRobot>(window->getToolkit());
    css::awt::KeyEvent press;
    press.Source = window;
    press.Modifiers = css::awt::KeyModifier::MOD1;
    const auto menu = css::awt::PopupMenu::create(context);
    for (const auto& entry : entries) {
        press.KeyCode = entry.key;
        menu->insertItem(entry.key, from_utf8(entry.label), 0, menu->getItemCount());
        menu->enableItem(entry.key, static_cast<sal_Bool>(entry.is_enabled));
        menu->setAcceleratorKeyEvent(entry.key, press);
    }
    press.KeyCode = menu->execute(window, {point.X, point.Y, 0, 0}, css::awt::PopupMenuDirection::EXECUTE_DEFAULT);
    if (press.KeyCode != 0) {
        robot->keyPress(press);
        robot->keyRelease(press);
    }
}

} // namespace pyforcalc::ui::code_view
