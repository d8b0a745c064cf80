#include "ui/controls.hpp"

#include <com/sun/star/awt/FontPitch.hpp>
#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/awt/XButton.hpp>
#include <com/sun/star/awt/XCheckBox.hpp>
#include <com/sun/star/awt/XListBox.hpp>
#include <com/sun/star/awt/XTextComponent.hpp>
#include <com/sun/star/awt/XUnitConversion.hpp>
#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/util/MeasureUnit.hpp>
#include <cppuhelper/implbase5.hxx>

namespace pyforcalc::ui {
namespace {

class ControlListener
    : public cppu::WeakImplHelper5<css::awt::XActionListener, css::awt::XItemListener, css::awt::XWindowListener,
                                   css::awt::XTextListener, css::awt::XMouseListener> {
public:
    explicit ControlListener(std::function<void()> react) : react_(std::move(react)) {}

    void SAL_CALL actionPerformed(const css::awt::ActionEvent& /*event*/) override { contain(react_); }
    void SAL_CALL itemStateChanged(const css::awt::ItemEvent& /*event*/) override { contain(react_); }
    void SAL_CALL windowResized(const css::awt::WindowEvent& /*event*/) override { contain(react_); }
    void SAL_CALL textChanged(const css::awt::TextEvent& /*event*/) override { contain(react_); }
    void SAL_CALL mouseReleased(const css::awt::MouseEvent& /*event*/) override { contain(react_); }
    void SAL_CALL mousePressed(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseEntered(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseExited(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL windowMoved(const css::awt::WindowEvent& /*event*/) override {}
    void SAL_CALL windowShown(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL windowHidden(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::function<void()> react_;
};

} // namespace

OUString dialog_url(const OUString& name) {
    return "vnd.sun.star.extension://org.pyforcalc/dialogs/" + name + ".xdl";
}

css::awt::FontDescriptor monospace_font() {
    css::awt::FontDescriptor font;
    font.Name = "DejaVu Sans Mono;Liberation Mono;Monospace";
    font.Pitch = css::awt::FontPitch::FIXED;
    return font;
}

Any Controls::get(const OUString& id, const OUString& property) const {
    return as<css::beans::XPropertySet>(at<css::awt::XControl>(id)->getModel())->getPropertyValue(property);
}

void Controls::set(const OUString& id, const OUString& property, const Any& value) const {
    as<css::beans::XPropertySet>(at<css::awt::XControl>(id)->getModel())->setPropertyValue(property, value);
}

void Controls::place(const OUString& id, const css::awt::Rectangle& area) const {
    at<css::awt::XWindow>(id)->setPosSize(area.X, area.Y, area.Width, area.Height, css::awt::PosSize::POSSIZE);
}

css::awt::Size Controls::pixels_of(const css::awt::Size& units) const {
    return as<css::awt::XUnitConversion>(container_)->convertSizeToPixel(units, css::util::MeasureUnit::APPFONT);
}

void Controls::use_monospace(const OUString& id) const {
    set(id, "FontDescriptor", Any(monospace_font()));
}

void Controls::on_press(const OUString& button, std::function<void()> react) const {
    at<css::awt::XButton>(button)->addActionListener(new ControlListener(std::move(react)));
}

void Controls::on_choice(const OUString& id, std::function<void()> react) const {
    const Reference<css::awt::XItemListener> listener(new ControlListener(std::move(react)));
    if (const Reference<css::awt::XListBox> list(container_->getControl(id), css::uno::UNO_QUERY); list.is()) {
        list->addItemListener(listener);
    } else {
        at<css::awt::XCheckBox>(id)->addItemListener(listener);
    }
}

void Controls::on_edit(const OUString& field, std::function<void()> react) const {
    at<css::awt::XTextComponent>(field)->addTextListener(new ControlListener(std::move(react)));
}

void Controls::on_click(const OUString& list, std::function<void()> react) const {
    at<css::awt::XWindow>(list)->addMouseListener(new ControlListener(std::move(react)));
}

void Controls::on_double_click(const OUString& list, std::function<void()> react) const {
    at<css::awt::XListBox>(list)->addActionListener(new ControlListener(std::move(react)));
}

void Controls::on_resize(std::function<void()> react) const {
    as<css::awt::XWindow>(container_)->addWindowListener(new ControlListener(std::move(react)));
}

} // namespace pyforcalc::ui
