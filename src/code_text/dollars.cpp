#include "code_text/dollars.hpp"

#include <regex>

namespace pyforcalc::code_text {
namespace {

// What stands between the quotes.
std::optional<Span> xl_string_around(const Source& source, std::size_t caret) {
    const std::u16string_view code = source.text();
    const auto tokens = source.tokens_in({.end = code.size()});
    std::optional<Span> found;
    for (std::size_t index = 0; index + 2 < tokens.size() && tokens[index].span.begin <= caret; ++index) {
        const auto opener = tokens[index + 1].span;
        const auto string = tokens[index + 2];
        if (tokens[index].span.of(code) != u"xl" || opener.of(code) != u"(" || string.kind != TokenKind::string) {
            continue;
        }
        const auto brackets = source.brackets_at(opener.end);
        const auto quoted = string.span.of(code);
        if (caret <= (brackets.empty() ? string.span : brackets.back()).end && quoted.size() > 2 &&
            quoted.front() == quoted.back()) {
            found = {.begin = string.span.begin + 1, .end = string.span.end - 1};
        }
    }
    return found;
}

// One end of an address: a cell, a column or a row.
struct AddressEnd {
    bool fixes_column = false;
    std::wstring column;
    bool fixes_row = false;
    std::wstring row;

    [[nodiscard]] std::wstring with_dollars(bool on_column, bool on_row) const {
        return (on_column && !column.empty() ? L"$" : L"") + column + (on_row && !row.empty() ? L"$" : L"") + row;
    }
};

AddressEnd end_from(const std::wsmatch& match, std::size_t group) {
    const auto column = match.str(group);
    const auto row = match.str(group + 1);
    return {.fixes_column = column.starts_with(L'$'),
            .column = column.substr(column.starts_with(L'$') ? 1 : 0),
            .fixes_row = row.starts_with(L'$'),
            .row = row.substr(row.starts_with(L'$') ? 1 : 0)};
}

} // namespace

std::optional<TextEdit> cycle_dollars(const Source& source, std::size_t caret) {
    auto span = xl_string_around(source, caret);
    if (!span) {
        return std::nullopt;
    }
    span->begin += span->of(source.text()).find_last_of(u"!.") + 1; // after the sheet's name
    const auto written = span->of(source.text());
    const std::wstring address(written.begin(), written.end());
    static const std::wregex form(
        LR"((\$?[A-Za-z]{1,3})?(\$?[0-9]{1,8})?(?:(:)(\$?[A-Za-z]{1,3})?(\$?[0-9]{1,8})?)?(#?))");
    std::wsmatch match;
    if (!std::regex_match(address, match, form)) {
        return std::nullopt;
    }
    const auto first = end_from(match, 1);
    const bool is_cell = !first.column.empty() && !first.row.empty();
    if (!is_cell && !match[3].matched) {
        return std::nullopt;
    }
    const bool is_free = !first.fixes_column && !first.fixes_row;
    const bool on_column = is_free || (is_cell && !first.fixes_column);
    const bool on_row = is_free || (is_cell && first.fixes_column && first.fixes_row);
    const auto next = first.with_dollars(on_column, on_row) + match.str(3) +
                      end_from(match, 4).with_dollars(on_column, on_row) + match.str(6);
    const auto moved = caret >= span->end ? caret - span->size() + next.size() : std::min(caret, span->begin);
    return TextEdit{.replaced = *span, .text = std::u16string(next.begin(), next.end()), .selected = Span::at(moved)};
}

} // namespace pyforcalc::code_text
