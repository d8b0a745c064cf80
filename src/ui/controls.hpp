#pragma once

#include "ui/uno.hpp"

#include <com/sun/star/awt/FontDescriptor.hpp>
#include <com/sun/star/awt/Rectangle.hpp>
#include <com/sun/star/awt/Size.hpp>
#include <com/sun/star/awt/XControlContainer.hpp>
#include <com/sun/star/awt/XWindow.hpp>

#include <functional>

namespace pyforcalc::ui {

// The address of oxt/dialogs/NAME.xdl, for the office's dialog and container window providers.
OUString dialog_url(const OUString& name);

css::awt::FontDescriptor monospace_font();

// The controls of a dialog, panel or page, by their ids. A wrong id throws.
class Controls {
public:
    explicit Controls(const Reference<XInterface>& container)
        : container_(as<css::awt::XControlContainer>(container)) {}

    template <typename Interface>
    [[nodiscard]] Reference<Interface> at(const OUString& id) const {
        return as<Interface>(container_->getControl(id));
    }

    // A property of the control's model, such as "Text", "Label", "Enabled" or "State".
    [[nodiscard]] Any get(const OUString& id, const OUString& property) const;
    void set(const OUString& id, const OUString& property, const Any& value) const;

    // From the units of dialog files, which follow the font's size.
    [[nodiscard]] css::awt::Size pixels_of(const css::awt::Size& units) const;
    // In pixels.
    void place(const OUString& id, const css::awt::Rectangle& area) const;
    void use_monospace(const OUString& id) const;

    // `react` is called without the office's lock; see View::posting.
    void on_press(const OUString& button, std::function<void()> react) const;
    // A check box was switched, or a list's selection changed.
    void on_choice(const OUString& id, std::function<void()> react) const;
    void on_edit(const OUString& field, std::function<void()> react) const;
    // On one of the items.
    void on_click(const OUString& list, std::function<void()> react) const;
    void on_double_click(const OUString& list, std::function<void()> react) const;
    void on_resize(std::function<void()> react) const;

private:
    Reference<css::awt::XControlContainer> container_;
};

} // namespace pyforcalc::ui
