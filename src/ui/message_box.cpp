#include "ui/message_box.hpp"

#include <com/sun/star/awt/Toolkit.hpp>
#include <com/sun/star/awt/XMessageBox.hpp>

namespace pyforcalc::ui {
namespace {

sal_Int16 show_box(const MessageBox& box, css::awt::MessageBoxType type, sal_Int32 buttons, const std::string& text) {
    return css::awt::Toolkit::create(box.context)
        ->createMessageBox(box.parent, type, buttons, "Python for Calc", from_utf8(text))
        ->execute();
}

} // namespace

void MessageBox::warn(const std::string& message) const {
    show_box(*this, css::awt::MessageBoxType_WARNINGBOX, css::awt::MessageBoxButtons::BUTTONS_OK, message);
}

sal_Int16 MessageBox::ask(sal_Int32 buttons, const std::string& question) const {
    return show_box(*this, css::awt::MessageBoxType_QUERYBOX, buttons, question);
}

} // namespace pyforcalc::ui
