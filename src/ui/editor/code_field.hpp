#pragma once

#include "ui/controls.hpp"
#include "ui/editor/indentation.hpp"

#include <com/sun/star/awt/XExtendedToolkit.hpp>
#include <com/sun/star/awt/XFocusListener.hpp>
#include <com/sun/star/awt/XKeyHandler.hpp>
#include <com/sun/star/awt/XMouseListener.hpp>
#include <com/sun/star/awt/XTextComponent.hpp>
#include <cppuhelper/implbase3.hxx>

namespace pyforcalc::ui::editor {

struct CodeKeys {
    std::function<void()> run;
    std::function<void()> save;
    std::function<void()> leave;
};

// Makes the text field "code" one for Python. Only a handler for the whole office can keep a key from a control.
class CodeField
    : public cppu::WeakImplHelper3<css::awt::XKeyHandler, css::awt::XFocusListener, css::awt::XMouseListener> {
public:
    CodeField(const Reference<XComponentContext>& context, Controls controls, CodeKeys keys);

    void attach();
    void detach();
    void show(const std::u16string& code, bool is_read_only);
    // In place of what is selected.
    void insert(const std::u16string& text);
    [[nodiscard]] Span selection() const;
    // The span is one of the text as the field shows it. The caret ends up after the new text.
    void replace(Span span, const std::u16string& text);
    // Puts the caret there, counting from 1.
    void go_to_line(std::size_t line);
    // Only what differs is replaced, so that the caret and the scrolling stay.
    void change_to(const std::u16string& new_code);
    // Until it is edited, exactly what was shown, though the control changes line ends.
    [[nodiscard]] std::u16string code() const;

    sal_Bool SAL_CALL keyPressed(const css::awt::KeyEvent& event) override;
    sal_Bool SAL_CALL keyReleased(const css::awt::KeyEvent& event) override;
    void SAL_CALL focusGained(const css::awt::FocusEvent& /*event*/) override { has_focus_ = true; }
    void SAL_CALL focusLost(const css::awt::FocusEvent& /*event*/) override { has_focus_ = false; }
    void SAL_CALL mouseReleased(const css::awt::MouseEvent& event) override;
    void SAL_CALL mousePressed(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseEntered(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseExited(const css::awt::MouseEvent& /*event*/) override {}
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    bool handle(const css::awt::KeyEvent& event);
    void apply(TextEdit (*key)(std::u16string_view, Span));
    void show_cursor() const;

    Reference<css::awt::XExtendedToolkit> toolkit_;
    Controls controls_;
    CodeKeys keys_;
    // The peer's, because the control's own edits reset the scrolling and Undo.
    Reference<css::awt::XTextComponent> text_;
    std::u16string given_;
    OUString shown_;
    bool has_focus_ = false;
};

} // namespace pyforcalc::ui::editor
