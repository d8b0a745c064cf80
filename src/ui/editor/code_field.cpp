#include "ui/editor/code_field.hpp"

#include <com/sun/star/awt/Key.hpp>
#include <com/sun/star/awt/KeyModifier.hpp>
#include <com/sun/star/awt/Toolkit.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace pyforcalc::ui::editor {
namespace {

css::awt::Selection selection_of(Span span) {
    return {static_cast<sal_Int32>(span.begin), static_cast<sal_Int32>(span.end)};
}

} // namespace

CodeField::CodeField(const Reference<XComponentContext>& context, Controls controls, CodeKeys keys)
    : toolkit_(as<css::awt::XExtendedToolkit>(css::awt::Toolkit::create(context))), controls_(std::move(controls)),
      keys_(std::move(keys)), text_(as<css::awt::XTextComponent>(controls_.at<css::awt::XControl>("code")->getPeer())) {
}

// The interface is deprecated, but has no successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void CodeField::attach() {
    controls_.use_monospace("code");
    controls_.at<css::awt::XWindow>("code")->addFocusListener(this);
    controls_.at<css::awt::XWindow>("code")->addMouseListener(this);
    toolkit_->addKeyHandler(this);
}

void CodeField::detach() {
    has_focus_ = false;
    toolkit_->removeKeyHandler(this);
}
#pragma GCC diagnostic pop

void CodeField::show(const std::u16string& code, bool is_read_only) {
    controls_.set("code", "Text", Any(from_utf16(code)));
    controls_.set("code", "ReadOnly", Any(is_read_only));
    given_ = code;
    shown_ = text_->getText();
    show_cursor();
}

void CodeField::insert(const std::u16string& text) {
    replace(selection(), text);
}

Span CodeField::selection() const {
    const auto ends = text_->getSelection();
    return {.begin = static_cast<std::size_t>(std::max(std::min(ends.Min, ends.Max), 0)),
            .end = static_cast<std::size_t>(std::max({ends.Min, ends.Max, 0}))};
}

void CodeField::replace(Span span, const std::u16string& text) {
    const auto end = span.begin + text.size();
    text_->insertText(selection_of(span), from_utf16(text));
    text_->setSelection(selection_of({.begin = end, .end = end}));
}

void CodeField::go_to_line(std::size_t line) {
    const auto text = text_->getText();
    sal_Int32 start = 0;
    for (; line > 1 && text.indexOf('\n', start) >= 0; --line) {
        start = text.indexOf('\n', start) + 1;
    }
    text_->setSelection({start, start});
}

void CodeField::change_to(const std::u16string& new_code) {
    if (new_code == code()) {
        return;
    }
    const auto shown = text_->getText();
    const auto old = view_of(shown);
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(old, new_code).in1 - old.begin());
    const auto old_rest = std::views::reverse(old.substr(same));
    const auto new_rest = std::u16string_view(new_code).substr(same);
    const auto same_end = static_cast<std::size_t>(
        std::mismatch(old_rest.begin(), old_rest.end(), new_rest.rbegin(), new_rest.rend()).first - old_rest.begin());
    auto caret = text_->getSelection().Max;
    caret += std::cmp_greater(caret, same) ? static_cast<sal_Int32>(new_code.size()) - shown.getLength() : 0;
    text_->insertText(selection_of({.begin = same, .end = old.size() - same_end}),
                      from_utf16(new_rest.substr(0, new_rest.size() - same_end)));
    text_->setSelection({std::max(caret, 0), std::max(caret, 0)});
    given_ = new_code;
    shown_ = text_->getText();
}

std::u16string CodeField::code() const {
    const auto text = text_->getText();
    return text == shown_ ? given_ : std::u16string(view_of(text));
}

sal_Bool CodeField::keyPressed(const css::awt::KeyEvent& event) {
    bool is_handled = false;
    contain([&] { is_handled = has_focus_ && handle(event); });
    return static_cast<sal_Bool>(is_handled);
}

sal_Bool CodeField::keyReleased(const css::awt::KeyEvent& /*event*/) {
    if (has_focus_) {
        contain([&] { show_cursor(); });
    }
    return 0;
}

void CodeField::mouseReleased(const css::awt::MouseEvent& /*event*/) {
    if (has_focus_) {
        contain([&] { show_cursor(); });
    }
}

bool CodeField::handle(const css::awt::KeyEvent& event) {
    namespace key = css::awt::Key;
    namespace modifier = css::awt::KeyModifier;
    const auto is = [&](sal_Int16 code, sal_Int16 modifiers) {
        return event.KeyCode == code && event.Modifiers == modifiers;
    };
    if (is(key::RETURN, modifier::MOD1)) {
        keys_.run();
    } else if (is(key::S, modifier::MOD1)) {
        keys_.save();
    } else if (is(key::TAB, modifier::MOD1)) {
        keys_.leave();
    } else if (text_->isEditable() != 0 && (is(key::RETURN, 0) || is(key::RETURN, modifier::SHIFT))) {
        apply(break_line);
    } else if (text_->isEditable() != 0 && (is(key::TAB, 0) || is(key::TAB, modifier::SHIFT))) {
        apply(event.Modifiers == 0 ? indent : outdent);
    } else {
        return false;
    }
    return true;
}

void CodeField::apply(TextEdit (*key)(std::u16string_view, Span)) {
    const auto text = text_->getText();
    const auto selection = text_->getSelection();
    const auto within = [&](sal_Int32 position) {
        return static_cast<std::size_t>(std::clamp<sal_Int32>(position, 0, text.getLength()));
    };
    const auto edit = key(view_of(text), {.begin = within(std::min(selection.Min, selection.Max)),
                                          .end = within(std::max(selection.Min, selection.Max))});
    text_->insertText(selection_of(edit.replaced), from_utf16(edit.text));
    text_->setSelection(selection_of(edit.selected));
}

void CodeField::show_cursor() const {
    const auto text = text_->getText();
    const auto before = view_of(text).substr(0, std::max<sal_Int32>(text_->getSelection().Max, 0));
    controls_.set("cursor", "Label", Any(from_utf8("Line " + std::to_string(std::ranges::count(before, u'\n') + 1))));
}

} // namespace pyforcalc::ui::editor
