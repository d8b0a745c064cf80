#include "ui/code_view/find_bar.hpp"

#include "code_text/search.hpp"

#include <com/sun/star/awt/XWindow2.hpp>

#include <algorithm>

namespace pyforcalc::ui::code_view {
namespace {

// In the units of dialog files. The fields take what the others leave.
struct FindControl {
    const char* id;
    int row;
    int width;
};
constexpr std::array find_controls{
    FindControl{"find_label", 0, 36},       FindControl{"find", 0, 0},        FindControl{"find_previous", 0, 46},
    FindControl{"find_next", 0, 46},        FindControl{"find_count", 0, 56}, FindControl{"find_close", 0, 56},
    FindControl{"find_new_label", 1, 36},   FindControl{"find_new", 1, 0},    FindControl{"find_replace", 1, 46},
    FindControl{"find_replace_all", 1, 46}, FindControl{"find_case", 1, 56},  FindControl{"find_words", 1, 56}};

} // namespace

FindBar::FindBar(const View& view, Controls controls, CodeView& code, std::function<void()> lay_out)
    : controls_(std::move(controls)), code_(code), lay_out_(std::move(lay_out)) {
    const auto posting = [&](auto react) { return view.posting(lifetime_.guard(react)); };
    const auto search_again = posting([this] {
        if (is_open_) {
            select_match_from(code_.scene().selection.begin);
        }
    });
    controls_.on_edit("find", search_again);
    controls_.on_choice("find_case", search_again);
    controls_.on_choice("find_words", search_again);
    controls_.on_press("find_next", posting([this] { select_match_from(code_.scene().selection.end); }));
    controls_.on_press("find_previous", posting([this] { select_previous(); }));
    controls_.on_press("find_replace", posting([this] { replace(); }));
    controls_.on_press("find_replace_all", posting([this] { replace_all(); }));
    controls_.on_press("find_close", posting([this] { hide(); }));
}

int FindBar::place(const css::awt::Rectangle& area) const {
    const auto gap = controls_.pixels_of({3, 2});
    const int row_height = controls_.pixels_of({0, 16}).Height + gap.Height;
    std::array<int, 2> left{area.X, area.X};
    int field_width = area.Width;
    for (const auto& control : find_controls) {
        field_width -=
            control.row == 0 && control.width > 0 ? controls_.pixels_of({control.width, 0}).Width + gap.Width : 0;
    }
    for (const auto& [id, row, units] : find_controls) {
        const int width = units > 0 ? controls_.pixels_of({units, 0}).Width : field_width;
        const int top = area.Y + area.Height - (2 - row) * row_height + gap.Height;
        controls_.place(from_utf8(id), {left.at(row), top, width, row_height - gap.Height});
        controls_.at<css::awt::XWindow>(from_utf8(id))->setVisible(static_cast<sal_Bool>(is_open_));
        left.at(row) += width + gap.Width;
    }
    return is_open_ ? 2 * row_height : 0;
}

std::u16string FindBar::text_of(const OUString& id) const {
    return to_utf16(controls_.at<css::awt::XTextComponent>(id)->getText());
}

bool FindBar::has_focus(const OUString& id) const {
    return is_open_ && controls_.at<css::awt::XWindow2>(id)->hasFocus() != 0;
}

std::vector<Span> FindBar::matches() const {
    const auto is_ticked = [&](const OUString& id) { return controls_.get(id, "State").get<sal_Int16>() != 0; };
    return code_text::matches_in(code_.scene().source.text(), {.text = text_of("find"),
                                                               .matches_case = is_ticked("find_case"),
                                                               .wants_whole_words = is_ticked("find_words")});
}

bool FindBar::handle(KeyPress press, bool is_in_code) {
    const auto is_focused = [&](const FindControl& control) { return has_focus(from_utf8(control.id)); };
    if (!is_in_code && !std::ranges::any_of(find_controls, is_focused)) {
        return false;
    }
    if (press.is(key::F, ctrl) || press.is(key::H, ctrl)) {
        open(from_utf8(press.is(key::H, ctrl) && is_open_ ? "find_new" : "find"));
    } else if (press.is(key::F3) || (press.is(key::RETURN) && has_focus("find"))) {
        select_match_from(code_.scene().selection.end);
    } else if (press.is(key::F3, shift) || (press.is(key::RETURN, shift) && has_focus("find"))) {
        select_previous();
    } else if (press.is(key::RETURN) && has_focus("find_new")) {
        replace();
    } else if (press.is(key::RETURN, ctrl) && has_focus("find_new")) {
        replace_all();
    } else if (press.is(key::TAB) && has_focus("find")) {
        open("find_new");
    } else if (press.is(key::ESCAPE) && is_open_) {
        hide();
    } else {
        return false;
    }
    return true;
}

void FindBar::open(const OUString& field) {
    const auto selected = code_.scene().selection.of(code_.scene().source.text());
    if (code_.scene().has_focus && !selected.empty() && selected.find(u'\n') == std::u16string_view::npos) {
        controls_.at<css::awt::XTextComponent>("find")->setText(from_utf16(selected));
    }
    is_open_ = true;
    lay_out_();
    controls_.at<css::awt::XWindow>(field)->setFocus();
    controls_.at<css::awt::XTextComponent>(field)->setSelection({0, static_cast<sal_Int32>(text_of(field).size())});
    show_matches();
}

void FindBar::hide() {
    code_.focus();
    is_open_ = false;
    lay_out_();
    code_.mark([](Marks& marks) { marks.matches.clear(); });
}

void FindBar::show_matches() {
    if (!is_open_) {
        return;
    }
    auto found = matches();
    const auto selected = std::ranges::find(found, code_.scene().selection);
    const auto count = found.empty() ? (text_of("find").empty() ? "" : "No match")
                       : selected == found.end()
                           ? std::to_string(found.size()) + " found"
                           : std::to_string(selected - found.begin() + 1) + " of " + std::to_string(found.size());
    controls_.set("find_count", "Label", Any(from_utf8(count)));
    code_.mark([&](Marks& marks) { marks.matches = std::move(found); });
}

void FindBar::select_match_from(std::size_t offset) {
    if (const auto found = matches(); !found.empty()) {
        const auto next = std::ranges::lower_bound(found, offset, {}, &Span::begin);
        const auto match = next != found.end() ? *next : found.front();
        code_.select(match.begin, match.end);
    }
    show_matches();
}

void FindBar::select_previous() {
    if (const auto found = matches(); !found.empty()) {
        const auto next = std::ranges::lower_bound(found, code_.scene().selection.begin, {}, &Span::begin);
        select_match_from(std::prev(next != found.begin() ? next : found.end())->begin);
    }
}

void FindBar::replace() {
    const auto found = matches();
    if (code_.is_editable() && std::ranges::find(found, code_.scene().selection) != found.end()) {
        code_.apply(code_text::TextEdit::typing(code_.scene().selection, text_of("find_new")));
    }
    select_match_from(code_.scene().selection.end);
}

void FindBar::replace_all() {
    if (const auto found = matches(); code_.is_editable() && !found.empty()) {
        code_.apply(code_text::replace_matches(code_.scene().source.text(), found, text_of("find_new")));
        controls_.set("find_count", "Label", Any(from_utf8(std::to_string(found.size()) + " replaced")));
        code_.focus(); // so that Ctrl+Z takes this back
    }
}

} // namespace pyforcalc::ui::code_view
