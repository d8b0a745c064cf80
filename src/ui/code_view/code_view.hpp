#pragma once

#include "ui/code_view/lifetime.hpp"
#include "ui/code_view/painter.hpp"
#include "ui/controls.hpp"

#include <com/sun/star/awt/MouseEvent.hpp>
#include <com/sun/star/awt/XTextComponent.hpp>
#include <com/sun/star/awt/XWindowPeer.hpp>

namespace pyforcalc::ui::code_view {

// The picture of the field "code", with its scrolling and the mouse. See docs/internals/architecture.md.
class CodeView {
public:
    struct Reactions {
        std::function<void(bool is_text_new)> to_change; // of the text or the selection
        std::function<void()> to_mouse;                  // a click, or scrolling
    };

    CodeView(const Reference<XComponentContext>& context, Controls controls, Reactions reactions);
    void close();

    void place(const css::awt::Rectangle& area);
    // In the dialog, the rectangle of the letter at the offset.
    [[nodiscard]] css::awt::Rectangle letter_area(std::size_t offset) const;
    [[nodiscard]] const css::awt::Rectangle& area() const { return area_; }

    // As of the last catch_up().
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] bool is_editable() const { return field_->isEditable() != 0; }
    // Reads the field's text and selection, which keys change without telling.
    void catch_up();
    void catch_up_soon();

    // Undo starts afresh.
    void show(const std::u16string& code, bool is_read_only);
    // One step for Undo.
    void apply(const code_text::TextEdit& edit);
    void select(std::size_t anchor, std::size_t caret);
    // With `extends`, the selection's other end stays.
    void move_caret(std::size_t offset, bool extends);
    void turn_page(int pages_down, bool extends);
    void focus() const;

    void show_as_python(bool is_python);
    void show_focus(bool has_focus);
    void mark(const std::function<void(Marks&)>& change);

private:
    [[nodiscard]] int whole_lines() const;
    [[nodiscard]] std::size_t anchor() const;
    void repaint() const;
    void reveal_caret();
    void scroll_to(int first_line, int across);
    void press(const css::awt::MouseEvent& event);
    void drag(const css::awt::MouseEvent& event);

    Reference<XComponentContext> context_;
    Controls controls_;
    Reactions reactions_;
    Lifetime lifetime_;
    // The peer's, because the control's own edits reset Undo.
    Reference<css::awt::XTextComponent> field_;
    Reference<css::awt::XWindowPeer> canvas_;
    Painter painter_;
    Scene scene_;
    css::awt::Rectangle area_;
    bool is_catching_up_soon_ = false;
    bool is_dragging_ = false;
};

} // namespace pyforcalc::ui::code_view
