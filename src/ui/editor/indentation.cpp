#include "ui/editor/indentation.hpp"

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

constexpr std::u16string_view four_spaces = u"    ";

std::size_t line_start(std::u16string_view code, std::size_t position) {
    return code.substr(0, position).rfind(u'\n') + 1;
}

// Python refuses a mix, so code that is indented with tabs goes on that way.
std::u16string_view level_in(std::u16string_view code) {
    return code.find(u"\n\t") != std::u16string_view::npos ? u"\t" : four_spaces;
}

TextEdit typing(Span selection, std::u16string text) {
    const auto end = selection.begin + text.size();
    return {.replaced = selection, .text = std::move(text), .selected = {.begin = end, .end = end}};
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

} // namespace

TextEdit break_line(std::u16string_view code, Span selection) {
    const auto line = code.substr(0, selection.begin).substr(line_start(code, selection.begin));
    const auto margin = line.substr(0, line.find_first_not_of(u" \t"));
    const bool opens_block =
        line.substr(0, line.find_last_not_of(u" \t") + 1).ends_with(u':') && line[margin.size()] != u'#';
    return typing(selection, std::u16string(u"\n").append(margin).append(opens_block ? level_in(code) : u""));
}

TextEdit indent(std::u16string_view code, Span selection) {
    const auto level = level_in(code);
    if (selection.begin == selection.end) {
        const auto column = selection.begin - line_start(code, selection.begin);
        return typing(selection, std::u16string(level.substr(column % level.size())));
    }
    return rewriting_lines(code, selection, [&](std::u16string_view line) {
        return std::u16string(line.empty() ? u"" : level).append(line);
    });
}

TextEdit outdent(std::u16string_view code, Span selection) {
    auto edit = rewriting_lines(code, selection, [](std::u16string_view line) {
        return line.substr(
            line.starts_with(u'\t') ? 1 : std::min({line.find_first_not_of(u' '), line.size(), four_spaces.size()}));
    });
    if (selection.begin == selection.end) {
        const auto removed = edit.replaced.end - edit.selected.end;
        const auto cursor = std::max(selection.begin, edit.replaced.begin + removed) - removed;
        edit.selected = {.begin = cursor, .end = cursor};
    }
    return edit;
}

} // namespace pyforcalc::ui::editor
