#include "ui/editor/code_field.hpp"

#include "code_text/dollars.hpp"
#include "code_text/line_edits.hpp"
#include "codec/utf.hpp"

#include <com/sun/star/awt/Toolkit.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace pyforcalc::ui::editor {

using code_text::TextEdit;
using code_view::ctrl;
using code_view::KeyPress;
using code_view::shift;
namespace key = css::awt::Key;

CodeField::CodeField(const View& view, Controls controls, CodeKeys keys)
    : toolkit_(as<css::awt::XExtendedToolkit>(css::awt::Toolkit::create(view.context))), controls_(std::move(controls)),
      keys_(std::move(keys)), view_(view.context, controls_,
                                    {.to_change = [this](bool is_text_new) { follow(is_text_new); },
                                     .to_mouse = [this] { advisor_.note_mouse(); }}),
      find_bar_(view, controls_, view_, [this] { lay_out(); }),
      advisor_(view, controls_, view_, [this] { show_status(); }), narrator_(controls_),
      offer_(view, controls_,
             {.to_installing = [this] { advisor_.start_afresh(); },
              .edit_script = [this](const auto& edit) { change_to(edit(code())); },
              .script = [this] { return std::u16string(code()); }}) {}

// The interface is deprecated, but has no successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void CodeField::attach() {
    controls_.at<css::awt::XWindow>("code")->addFocusListener(this);
    controls_.at<css::awt::XWindow>("code_choices")->addFocusListener(this);
    toolkit_->addKeyHandler(this);
    is_attached_ = true;
}

void CodeField::detach() {
    is_attached_ = false;
    toolkit_->removeKeyHandler(this);
    offer_.close();
    advisor_.close();
    find_bar_.close();
    view_.close();
}
#pragma GCC diagnostic pop

void CodeField::place(const css::awt::Rectangle& area) {
    area_ = area;
    lay_out();
}

void CodeField::lay_out() {
    const auto gap = controls_.pixels_of({4, 2});
    const auto status = controls_.pixels_of({64, 13});
    const int right = area_.X + area_.Width;
    const int top = area_.Y + area_.Height - status.Height;
    const int offer = offer_.place({area_.X, top, area_.Width - status.Width, status.Height});
    controls_.place("cursor", {right - status.Width, top, status.Width, status.Height});
    for (const auto* id : {"keys", "code_status"}) {
        controls_.place(from_utf8(id), {area_.X, top, area_.Width - status.Width - offer - gap.Width, status.Height});
    }
    css::awt::Rectangle above(area_.X, area_.Y, area_.Width, top - gap.Height - area_.Y);
    above.Height -= find_bar_.place(above);
    view_.place(above);
}

const code_view::Scene& CodeField::scene() const {
    if (is_attached_) {
        view_.catch_up();
    }
    return view_.scene();
}

void CodeField::show(const std::u16string& code, bool is_read_only) {
    view_.show(code, is_read_only);
    given_ = code;
    shown_ = scene().source.text();
    narrator_.name_line(view_.scene());
    show_status();
}

void CodeField::look_from(const std::optional<calc::CodePlace>& place) {
    view_.show_as_python(place.has_value());
    offer_.look_from(place);
    advisor_.look_from(place);
}

void CodeField::insert(const std::u16string& text) {
    replace(selection(), text);
}

Span CodeField::selection() const {
    return scene().selection;
}

void CodeField::replace(Span span, const std::u16string& text) {
    view_.apply(TextEdit::typing(span, text));
}

void CodeField::go_to_line(std::size_t line) {
    const auto& source = scene().source;
    view_.move_caret(source.line(std::clamp<std::size_t>(line, 1, source.line_count()) - 1).begin, false);
}

void CodeField::change_to(const std::u16string& new_code) {
    if (new_code == code()) {
        return;
    }
    const std::u16string_view old = scene().source.text();
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(old, new_code).in1 - old.begin());
    const auto old_rest = std::views::reverse(old.substr(same));
    const auto new_rest = std::u16string_view(new_code).substr(same);
    const auto same_end = static_cast<std::size_t>(
        std::mismatch(old_rest.begin(), old_rest.end(), new_rest.rbegin(), new_rest.rend()).first - old_rest.begin());
    const auto caret = scene().caret;
    const auto after_caret = std::min(old.size() - caret, new_code.size());
    const bool is_edited = old != shown_;
    view_.apply({.replaced = {.begin = same, .end = old.size() - same_end},
                 .text = std::u16string(new_rest.substr(0, new_rest.size() - same_end)),
                 .selected = Span::at(caret > same ? new_code.size() - after_caret : caret)});
    if (!is_edited) {
        given_ = new_code;
        shown_ = scene().source.text();
    }
}

std::u16string CodeField::code() const {
    const auto& text = scene().source.text();
    return text == shown_ ? given_ : text;
}

bool CodeField::is_from_code(const css::awt::FocusEvent& event) const {
    return event.Source == controls_.at<XInterface>("code");
}

void CodeField::focusGained(const css::awt::FocusEvent& event) {
    contain([&] {
        if (is_attached_) {
            is_in_list_ = !is_from_code(event);
            view_.show_focus(true);
        }
    });
}

void CodeField::focusLost(const css::awt::FocusEvent& event) {
    contain([&] {
        if (is_attached_ && is_in_list_ != is_from_code(event)) {
            is_in_list_ = false;
            view_.show_focus(false);
            advisor_.note_lost_focus();
            narrator_.name_line(view_.scene());
        }
    });
}

sal_Bool CodeField::keyPressed(const css::awt::KeyEvent& event) {
    bool is_handled = false;
    contain([&] { is_handled = is_attached_ && handle({.event = event}); });
    return static_cast<sal_Bool>(is_handled);
}

bool CodeField::handle(KeyPress press) {
    if (!view_.scene().has_focus) {
        return find_bar_.handle(press, false);
    }
    view_.catch_up();
    view_.catch_up_soon();
    return advisor_.handle(press, is_in_list_) ||
           (!is_in_list_ && (find_bar_.handle(press, true) || handle_in_code(press)));
}

bool CodeField::handle_in_code(KeyPress press) {
    const auto& source = view_.scene().source;
    const auto caret = view_.scene().caret;
    if (press.is(key::RETURN, ctrl)) {
        keys_.run();
    } else if (press.is(key::S, ctrl)) {
        keys_.save();
    } else if (press.is(key::TAB, ctrl)) {
        keys_.leave();
    } else if (press.is_with_or_without_shift(key::PAGEDOWN) || press.is_with_or_without_shift(key::PAGEUP)) {
        view_.turn_page(press.event.KeyCode == key::PAGEDOWN ? 1 : -1, press.has_shift());
    } else if (press.is_with_or_without_shift(key::HOME)) {
        const auto line = source.line(source.line_at(caret));
        const auto first = line.begin + std::min(line.of(source.text()).find_first_not_of(u" \t"), line.size());
        view_.move_caret(caret == first ? line.begin : first, press.has_shift());
    } else if (const auto selected = view_.scene().selection;
               selected.size() > 0 && (press.is(key::LEFT) || press.is(key::RIGHT))) {
        view_.move_caret(press.is(key::LEFT) ? selected.begin : selected.end, false);
    } else {
        return view_.is_editable() && handle_edit(press);
    }
    return true;
}

bool CodeField::handle_edit(KeyPress press) {
    const auto& source = view_.scene().source;
    const auto selection = view_.scene().selection;
    // On many keyboards the slash needs Shift, and its key has another code.
    const bool is_slash = press.event.KeyCode == key::DIVIDE || press.event.KeyChar == u'/';
    if (press.is_with_or_without_shift(key::RETURN)) {
        view_.apply(code_text::break_line(source.text(), selection));
    } else if (press.is_with_or_without_shift(key::TAB)) {
        view_.apply((press.has_shift() ? code_text::outdent : code_text::indent)(source.text(), selection));
    } else if (is_slash && (press.event.Modifiers | shift) == (ctrl | shift)) {
        view_.apply(code_text::toggle_comment(source.text(), selection));
    } else if (press.is(key::F4)) {
        if (const auto edit = code_text::cycle_dollars(source, view_.scene().caret)) {
            view_.apply(*edit);
        }
    } else {
        return false;
    }
    return true;
}

void CodeField::follow(bool is_text_new) {
    find_bar_.show_matches();
    advisor_.follow(is_text_new);
    narrator_.follow(view_.scene(), is_text_new);
    show_status();
}

void CodeField::show_status() {
    const auto& shown = view_.scene();
    const auto& advice = advisor_.advice();
    const auto line_number = [&](std::size_t offset) { return std::to_string(shown.source.line_at(offset) + 1); };
    const auto column = shown.caret - shown.source.line(shown.source.line_at(shown.caret)).begin + 1;
    controls_.set("cursor", "Label",
                  Any(from_utf8("Line " + line_number(shown.caret) + ", column " + std::to_string(column))));
    const auto status = !shown.marks.signature.empty() ? codec::utf8_of(shown.marks.signature)
                        : advice.fault                 ? "Line " + line_number(advice.fault->begin) + ": " +
                                                             codec::utf8_of(advice.fault->message) + " (F8 goes there)"
                                                       : codec::utf8_of(advice.trouble);
    controls_.set("code_status", "Label", Any(from_utf8(status)));
    controls_.set("code_status", "HelpText", Any(from_utf8(status)));
    controls_.at<css::awt::XWindow>("code_status")->setVisible(static_cast<sal_Bool>(!status.empty()));
    controls_.at<css::awt::XWindow>("keys")->setVisible(static_cast<sal_Bool>(status.empty()));
    if (offer_.follow(advice)) {
        lay_out();
    }
}

} // namespace pyforcalc::ui::editor
