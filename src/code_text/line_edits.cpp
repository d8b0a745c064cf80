#include "code_text/line_edits.hpp"

#include <algorithm>

namespace pyforcalc::code_text {
namespace {

constexpr std::u16string_view four_spaces = u"    ";

std::size_t line_start(std::u16string_view code, std::size_t position) {
    return code.substr(0, position).rfind(u'\n') + 1;
}

// Python refuses a mix, so code that is indented with tabs goes on that way.
std::u16string_view level_in(std::u16string_view code) {
    return code.find(u"\n\t") != std::u16string_view::npos ? u"\t" : four_spaces;
}

template <typename Rewrite>
TextEdit rewriting_lines(std::u16string_view code, Span selection, Rewrite rewrite) {
    // A selection that ends just after a line break leaves the next line alone.
    const auto last = selection.end > selection.begin ? selection.end - 1 : selection.end;
    TextEdit edit{
        .replaced = {.begin = line_start(code, selection.begin), .end = std::min(code.find(u'\n', last), code.size())}};
    for (auto start = edit.replaced.begin; start <= edit.replaced.end;) {
        const auto end = std::min(code.find(u'\n', start), code.size());
        edit.text.append(rewrite(code.substr(start, end - start))).append(end < edit.replaced.end ? u"\n" : u"");
        start = end + 1;
    }
    edit.selected = {.begin = edit.replaced.begin, .end = edit.replaced.begin + edit.text.size()};
    return edit;
}

// Without a selection, the caret stays with the text that it was at.
TextEdit keeping_caret(TextEdit edit, Span selection) {
    if (selection.is_empty()) {
        const auto after_caret = std::min(edit.replaced.end - selection.begin, edit.text.size());
        edit.selected = Span::at(edit.selected.end - after_caret);
    }
    return edit;
}

} // namespace

TextEdit break_line(std::u16string_view code, Span selection) {
    const auto line = code.substr(0, selection.begin).substr(line_start(code, selection.begin));
    const auto margin = line.substr(0, line.find_first_not_of(u" \t"));
    const bool opens_block =
        line.substr(0, line.find_last_not_of(u" \t") + 1).ends_with(u':') && line[margin.size()] != u'#';
    return TextEdit::typing(selection, std::u16string(u"\n").append(margin).append(opens_block ? level_in(code) : u""));
}

TextEdit indent(std::u16string_view code, Span selection) {
    const auto level = level_in(code);
    if (selection.begin == selection.end) {
        const auto column = selection.begin - line_start(code, selection.begin);
        return TextEdit::typing(selection, std::u16string(level.substr(column % level.size())));
    }
    return rewriting_lines(code, selection, [&](std::u16string_view line) {
        return std::u16string(line.empty() ? u"" : level).append(line);
    });
}

TextEdit outdent(std::u16string_view code, Span selection) {
    const auto without_level = [](std::u16string_view line) {
        return line.substr(
            line.starts_with(u'\t') ? 1 : std::min({line.find_first_not_of(u' '), line.size(), four_spaces.size()}));
    };
    return keeping_caret(rewriting_lines(code, selection, without_level), selection);
}

TextEdit toggle_comment(std::u16string_view code, Span selection) {
    constexpr auto blank = std::u16string_view::npos;
    auto least_margin = blank;
    bool are_all_comments = true;
    rewriting_lines(code, selection, [&](std::u16string_view line) {
        const auto margin = line.find_first_not_of(u" \t");
        least_margin = std::min(least_margin, margin);
        are_all_comments = are_all_comments && (margin == blank || line[margin] == u'#');
        return line;
    });
    const auto toggled = [&](std::u16string_view line) {
        std::u16string text(line);
        const auto margin = line.find_first_not_of(u" \t");
        if (margin == blank) {
            return least_margin == blank && selection.is_empty() ? text + u"# " : text;
        }
        return are_all_comments ? text.erase(margin, line.substr(margin).starts_with(u"# ") ? 2 : 1)
                                : text.insert(least_margin, u"# ");
    };
    return keeping_caret(rewriting_lines(code, selection, toggled), selection);
}

} // namespace pyforcalc::code_text
