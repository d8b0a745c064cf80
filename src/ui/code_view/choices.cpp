#include "ui/code_view/choices.hpp"

#include "code_text/search.hpp"

#include <com/sun/star/awt/XListBox.hpp>

#include <algorithm>

namespace pyforcalc::ui::code_view {
namespace {

constexpr int most_rows = 8;
constexpr std::size_t widest_name = 40;

} // namespace

Choices::Choices(const View& view, Controls controls, CodeView& code) : controls_(std::move(controls)), code_(code) {
    controls_.use_monospace("code_choices");
    controls_.at<css::awt::XWindow>("code_choices")->setVisible(0);
    controls_.on_click("code_choices", view.posting(lifetime_.guard([this] { accept(); })));
}

std::u16string_view Choices::typed() const {
    return Span{.begin = replaced_from_, .end = code_.scene().caret}.of(code_.scene().source.text());
}

void Choices::show(std::vector<calc::Advice::Completion> completions, std::size_t replaced_from) {
    if (has_keyboard_) {
        return;
    }
    replaced_from_ = replaced_from;
    if (completions.empty() || replaced_from > code_.scene().caret ||
        (completions.size() == 1 && completions.front().text == typed())) {
        hide();
        return;
    }
    completions_ = std::move(completions);
    std::size_t names = 0;
    std::size_t kinds = 0;
    for (const auto& [text, kind] : completions_) {
        names = std::min(std::max(names, text.size()), widest_name);
        kinds = std::max(kinds, kind.size());
    }
    Sequence<OUString> labels(static_cast<sal_Int32>(completions_.size()));
    std::ranges::transform(completions_, labels.getArray(), [&](const auto& each) {
        return from_utf16(each.text + std::u16string(names - std::min(names, each.text.size()) + 2, u' ') + each.kind);
    });
    const sal_Int16 first = 0;
    controls_.set("code_choices", "StringItemList", Any(labels));
    controls_.set("code_choices", "SelectedItems", Any(Sequence<sal_Int16>(&first, 1)));

    const auto& area = code_.area();
    const auto start = code_.letter_area(replaced_from_);
    const int below = area.Y + area.Height - start.Y - start.Height;
    const int above = start.Y - area.Y;
    const int wanted = std::min(labels.getLength(), most_rows) * start.Height + start.Height / 3;
    const bool is_below = wanted <= below || below >= above;
    const int height = std::min(wanted, is_below ? below : above);
    const int width = std::min(static_cast<int>(names + kinds + 7) * start.Width, area.Width);
    controls_.place("code_choices", {std::clamp(start.X, area.X, area.X + area.Width - width),
                                     is_below ? start.Y + start.Height : start.Y - height, width, height});
    controls_.at<css::awt::XWindow>("code_choices")->setVisible(1);
}

void Choices::narrow() {
    auto fitting = completions_;
    std::erase_if(fitting, [&](const auto& each) {
        return replaced_from_ > code_.scene().caret || !code_text::starts_with_in_any_case(each.text, typed());
    });
    show(std::move(fitting), replaced_from_);
}

void Choices::hide() {
    if (has_keyboard_) {
        code_.focus();
    }
    drop();
}

void Choices::drop() {
    has_keyboard_ = false;
    if (is_open()) {
        completions_.clear();
        controls_.at<css::awt::XWindow>("code_choices")->setVisible(0);
    }
}

bool Choices::handle(KeyPress press, bool is_in_list) {
    if (!is_open()) {
        return false;
    }
    has_keyboard_ = is_in_list;
    // Enter ends the line unless the user has gone into the list, since the list opens unasked.
    if (press.is(key::TAB) || (press.is(key::RETURN) && is_in_list)) {
        accept();
    } else if (press.is(key::ESCAPE)) {
        hide();
    } else if (press.is(key::DOWN) && !is_in_list) {
        has_keyboard_ = true;
        controls_.at<css::awt::XWindow>("code_choices")->setFocus();
    } else {
        const bool moves = press.is(key::DOWN) || press.is(key::UP) || press.is(key::PAGEDOWN) || press.is(key::PAGEUP);
        if (is_in_list && !moves) {
            has_keyboard_ = false;
            code_.focus();
        }
        return false;
    }
    return true;
}

void Choices::accept() {
    const auto chosen = controls_.at<css::awt::XListBox>("code_choices")->getSelectedItemPos();
    if (chosen < 0 || std::cmp_greater_equal(chosen, completions_.size())) {
        return;
    }
    const auto text = completions_[static_cast<std::size_t>(chosen)].text;
    code_.focus();
    hide();
    code_.apply(code_text::TextEdit::typing({.begin = replaced_from_, .end = code_.scene().caret}, text));
}

} // namespace pyforcalc::ui::code_view
