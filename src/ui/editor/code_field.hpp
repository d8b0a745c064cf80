#pragma once

#include "ui/code_view/advisor.hpp"
#include "ui/code_view/find_bar.hpp"
#include "ui/code_view/narrator.hpp"
#include "ui/editor/package_offer.hpp"

#include <com/sun/star/awt/XExtendedToolkit.hpp>
#include <com/sun/star/awt/XFocusListener.hpp>
#include <com/sun/star/awt/XKeyHandler.hpp>
#include <cppuhelper/implbase2.hxx>

namespace pyforcalc::ui::editor {

using code_text::Span;

struct CodeKeys {
    std::function<void()> run;
    std::function<void()> save;
    std::function<void()> leave;
};

// The code with its find bar and status line, and its keys. Only a handler for the whole office can keep a key from a
// control.
class CodeField : public cppu::WeakImplHelper2<css::awt::XKeyHandler, css::awt::XFocusListener> {
public:
    CodeField(const View& view, Controls controls, CodeKeys keys);

    void attach();
    void detach();
    // In pixels.
    void place(const css::awt::Rectangle& area);
    void show(const std::u16string& code, bool is_read_only);
    // What the code is for, which decides on its completions. Nothing if it is no Python.
    void look_from(const std::optional<calc::CodePlace>& place);
    // In place of what is selected.
    void insert(const std::u16string& text);
    [[nodiscard]] Span selection() const;
    // What selections and spans count in. Its line ends may differ from those of code().
    [[nodiscard]] const std::u16string& shown_text() const { return scene().source.text(); }
    // The caret ends up after the new text.
    void replace(Span span, const std::u16string& text);
    // Puts the caret there, counting from 1.
    void go_to_line(std::size_t line);
    // Only what differs is replaced, so that the caret and the scrolling stay.
    void change_to(const std::u16string& new_code);
    // Until it is edited, exactly what was shown, though the control changes line ends.
    [[nodiscard]] std::u16string code() const;

    sal_Bool SAL_CALL keyPressed(const css::awt::KeyEvent& event) override;
    sal_Bool SAL_CALL keyReleased(const css::awt::KeyEvent& /*event*/) override { return 0; }
    void SAL_CALL focusGained(const css::awt::FocusEvent& event) override;
    void SAL_CALL focusLost(const css::awt::FocusEvent& event) override;
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    [[nodiscard]] const code_view::Scene& scene() const;
    [[nodiscard]] bool is_from_code(const css::awt::FocusEvent& event) const;
    bool handle(code_view::KeyPress press);
    bool handle_in_code(code_view::KeyPress press);
    bool handle_edit(code_view::KeyPress press);
    void follow(bool is_text_new);
    void lay_out();
    void show_status();

    Reference<css::awt::XExtendedToolkit> toolkit_;
    Controls controls_;
    CodeKeys keys_;
    // Reading the code first catches up with the keys.
    mutable code_view::CodeView view_;
    code_view::FindBar find_bar_;
    code_view::Advisor advisor_;
    code_view::Narrator narrator_;
    PackageOffer offer_;
    css::awt::Rectangle area_;
    std::u16string given_;
    std::u16string shown_;
    bool is_attached_ = false;
    bool is_in_list_ = false;
};

} // namespace pyforcalc::ui::editor
