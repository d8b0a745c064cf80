#include "ui/code_view/code_view.hpp"

#include "office/main_thread.hpp"
#include "ui/code_view/canvas.hpp"
#include "ui/code_view/code_menu.hpp"

#include <com/sun/star/awt/InvalidateStyle.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>
#include <com/sun/star/awt/MouseButton.hpp>
#include <com/sun/star/awt/PosSize.hpp>
#include <com/sun/star/awt/XScrollBar.hpp>
#include <com/sun/star/awt/XStyleSettingsSupplier.hpp>

#include <algorithm>
#include <utility>

namespace pyforcalc::ui::code_view {
namespace {

constexpr int lines_per_wheel_step = 3;

css::awt::Selection selection_between(std::size_t anchor, std::size_t caret) {
    return {static_cast<sal_Int32>(anchor), static_cast<sal_Int32>(caret)};
}

} // namespace

CodeView::CodeView(const Reference<XComponentContext>& context, Controls controls, Reactions reactions)
    : context_(context), controls_(std::move(controls)), reactions_(std::move(reactions)),
      field_(as<css::awt::XTextComponent>(controls_.at<css::awt::XControl>("code")->getPeer())),
      canvas_(create_canvas(
          context_, controls_,
          {.to_painting = lifetime_.guard([this] {
               painter_.paint(scene_, Palette::of(as<css::awt::XStyleSettingsSupplier>(canvas_)->getStyleSettings()));
           }),
           .to_press = lifetime_.guard([this](const auto& event) { press(event); }),
           .to_drag = lifetime_.guard([this](const auto& event) { drag(event); }),
           .to_release = lifetime_.guard([this](const auto& /*event*/) { is_dragging_ = false; }),
           .to_wheel = lifetime_.guard([this](int steps) {
               scroll_to(scene_.first_line + steps * lines_per_wheel_step, scene_.shift);
               reactions_.to_mouse();
               // The spin field is about to take the keyboard.
               calc::post_to_main_thread(context_, lifetime_.guard([this] { focus(); }));
           }),
           .to_scroll_bars = lifetime_.guard([this] {
               scroll_to(controls_.at<css::awt::XScrollBar>("code_down")->getValue(),
                         controls_.at<css::awt::XScrollBar>("code_across")->getValue());
               reactions_.to_mouse();
           }),
           .to_text = lifetime_.guard([this] { catch_up_soon(); })})),
      painter_(as<css::awt::XDevice>(canvas_), controls_.pixels_of({0, 7}).Height) {
    controls_.use_monospace("code");
}

void CodeView::close() {
    lifetime_.end();
    canvas_->dispose();
}

void CodeView::place(const css::awt::Rectangle& area) {
    const int bar = controls_.pixels_of({0, 7}).Height;
    area_ = {area.X, area.Y, area.Width - bar, area.Height - bar};
    controls_.place("code_holder", area_);
    controls_.place("code_down", {area_.X + area_.Width, area_.Y, bar, area_.Height});
    controls_.place("code_across", {area_.X, area_.Y + area_.Height, area_.Width, bar});
    scene_.size = {area_.Width, area_.Height};
    as<css::awt::XWindow>(canvas_)->setPosSize(0, 0, area_.Width, area_.Height, css::awt::PosSize::POSSIZE);
    controls_.at<css::awt::XScrollBar>("code_across")->setLineIncrement(4 * painter_.letter_width());
    reveal_caret();
}

css::awt::Rectangle CodeView::letter_area(std::size_t offset) const {
    const auto corner = painter_.point_of(scene_, offset);
    return {area_.X + corner.X, area_.Y + corner.Y, painter_.letter_width(), painter_.line_height()};
}

int CodeView::whole_lines() const {
    return std::max(area_.Height / painter_.line_height(), 1);
}

std::size_t CodeView::anchor() const {
    return scene_.caret == scene_.selection.begin ? scene_.selection.end : scene_.selection.begin;
}

void CodeView::repaint() const {
    canvas_->invalidate(css::awt::InvalidateStyle::NOERASE | css::awt::InvalidateStyle::NOTRANSPARENT);
}

void CodeView::catch_up_soon() {
    if (!std::exchange(is_catching_up_soon_, true)) {
        calc::post_to_main_thread(context_, lifetime_.guard([this] {
            is_catching_up_soon_ = false;
            catch_up();
        }));
    }
}

void CodeView::catch_up() {
    const auto text = field_->getText();
    const auto ends = field_->getSelection();
    const auto within = [&](sal_Int32 offset) {
        return static_cast<std::size_t>(std::clamp<sal_Int32>(offset, 0, text.getLength()));
    };
    const Span selection{.begin = within(std::min(ends.Min, ends.Max)), .end = within(std::max(ends.Min, ends.Max))};
    const bool is_text_new = view_of(text) != scene_.source.text();
    if (!is_text_new && selection == scene_.selection) {
        return;
    }
    // The field doesn't say which end has the caret. It is the one that has moved.
    scene_.caret = selection.end == anchor() ? selection.begin : selection.end;
    scene_.selection = selection;
    if (is_text_new) {
        scene_.source = code_text::Source(to_utf16(text));
        scene_.marks.matches.clear();
        scene_.marks.fault.reset();
    }
    reveal_caret();
    reactions_.to_change(is_text_new);
}

void CodeView::reveal_caret() {
    const auto line = static_cast<int>(scene_.source.line_at(scene_.caret));
    const int room = 3 * painter_.letter_width();
    const int from_start = painter_.point_of(scene_, scene_.caret).X + scene_.shift;
    const int most_shift = from_start - painter_.margin_width(scene_) - room;
    const int across = from_start + room <= area_.Width && scene_.shift > most_shift
                           ? 0
                           : std::min(std::max(scene_.shift, from_start + room - area_.Width), most_shift);
    scroll_to(std::clamp(scene_.first_line, line - whole_lines() + 1, line), across);

    // An input method shows its candidates at the hidden field, which needs some height for its scroll bar.
    const auto caret = letter_area(scene_.caret);
    const int side = std::min({3 * caret.Height, area_.Width, area_.Height});
    controls_.place("code", {std::max(std::min(caret.X, area_.X + area_.Width - side), area_.X),
                             std::max(std::min(caret.Y, area_.Y + area_.Height - side), area_.Y), side, side});
}

void CodeView::scroll_to(int first_line, int across) {
    const auto& source = scene_.source;
    std::size_t longest = 0;
    for (std::size_t line = 0; line < source.line_count(); ++line) {
        longest = source.line(line).size() > source.line(longest).size() ? line : longest;
    }
    const auto end_of = [&](std::size_t offset) { return painter_.point_of(scene_, offset).X + scene_.shift; };
    const int width = std::max(end_of(source.line(longest).end), end_of(scene_.caret)) + 3 * painter_.letter_width();
    const auto lines = static_cast<int>(source.line_count());
    scene_.first_line = std::max(std::min(first_line, lines - whole_lines()), 0);
    scene_.shift = std::max(std::min(across, width - area_.Width), 0);
    const auto set_bar = [&](const OUString& id, int value, int visible, int total) {
        const auto bar = controls_.at<css::awt::XScrollBar>(id);
        bar->setValues(value, visible, std::max(total, visible));
        bar->setBlockIncrement(visible);
    };
    set_bar("code_down", scene_.first_line, whole_lines(), lines);
    set_bar("code_across", scene_.shift, area_.Width, width);
    repaint();
}

void CodeView::show(const std::u16string& code, bool is_read_only) {
    controls_.set("code", "Text", Any(from_utf16(code)));
    controls_.set("code", "ReadOnly", Any(is_read_only));
    select(0, 0);
}

void CodeView::apply(const code_text::TextEdit& edit) {
    field_->insertText(selection_between(edit.replaced.begin, edit.replaced.end), from_utf16(edit.text));
    select(edit.selected.begin, edit.selected.end);
}

void CodeView::select(std::size_t anchor, std::size_t caret) {
    field_->setSelection(selection_between(anchor, caret));
    catch_up();
    scene_.caret = caret <= scene_.selection.begin ? scene_.selection.begin : scene_.selection.end;
    reveal_caret();
}

void CodeView::move_caret(std::size_t offset, bool extends) {
    select(extends ? anchor() : offset, offset);
}

void CodeView::turn_page(int pages_down, bool extends) {
    const int lines = pages_down * std::max(whole_lines() - 1, 1);
    auto point = painter_.point_of(scene_, scene_.caret);
    point.Y += lines * painter_.line_height();
    const auto offset = painter_.offset_at(scene_, point);
    scroll_to(scene_.first_line + lines, scene_.shift);
    move_caret(offset, extends);
}

void CodeView::focus() const {
    controls_.at<css::awt::XWindow>("code")->setFocus();
}

void CodeView::show_as_python(bool is_python) {
    scene_.is_python = is_python;
    repaint();
}

void CodeView::show_focus(bool has_focus) {
    scene_.has_focus = has_focus;
    repaint();
    catch_up_soon();
}

void CodeView::mark(const std::function<void(Marks&)>& change) {
    change(scene_.marks);
    repaint();
}

void CodeView::press(const css::awt::MouseEvent& event) {
    focus();
    catch_up();
    reactions_.to_mouse();
    const auto offset = painter_.offset_at(scene_, {event.X, event.Y});
    if (event.PopupTrigger != 0) {
        show_code_menu(context_, canvas_, {event.X, event.Y}, !scene_.selection.is_empty(), is_editable());
    } else if (event.Buttons != css::awt::MouseButton::LEFT) {
        if (offset < scene_.selection.begin || offset > scene_.selection.end) {
            move_caret(offset, false);
        }
    } else if (event.ClickCount >= 3 || event.X < painter_.margin_width(scene_)) {
        const auto line = scene_.source.line(scene_.source.line_at(offset));
        select(line.begin, std::min(line.end + 1, scene_.source.text().size()));
        is_dragging_ = event.ClickCount == 1;
    } else if (event.ClickCount == 2) {
        const auto word = scene_.source.word_at(offset);
        select(word.begin, word.end);
    } else {
        move_caret(offset, (event.Modifiers & css::awt::KeyModifier::SHIFT) != 0);
        is_dragging_ = true;
    }
}

// The mouse isn't reported outside the canvas, so the text scrolls while it moves along the top or the bottom.
void CodeView::drag(const css::awt::MouseEvent& event) {
    if (is_dragging_ && event.Buttons == css::awt::MouseButton::LEFT) {
        const int edge = painter_.line_height() / 3;
        const int beyond = event.Y < edge ? -edge : event.Y >= area_.Height - edge ? edge : 0;
        move_caret(painter_.offset_at(scene_, {event.X, event.Y + beyond}), true);
    }
}

} // namespace pyforcalc::ui::code_view
