#include "code_text/search.hpp"

#include "code_text/source.hpp"

#include <algorithm>
#include <cwctype>

namespace pyforcalc::code_text {

bool starts_with_in_any_case(std::u16string_view text, std::u16string_view start) {
    const auto lower = [](char16_t unit) { return std::towlower(unit); };
    return std::ranges::equal(text.substr(0, start.size()), start, {}, lower, lower);
}

std::vector<Span> matches_in(std::u16string_view code, const Search& search) {
    const auto is_inside_word = [&](std::size_t at) {
        return at > 0 && at < code.size() && is_word_unit(code[at - 1]) && is_word_unit(code[at]);
    };
    std::vector<Span> matches;
    for (std::size_t at = 0; !search.text.empty() && at < code.size();) {
        const Span span{.begin = at, .end = at + search.text.size()};
        const bool is_match = (search.matches_case ? code.substr(at).starts_with(search.text)
                                                   : starts_with_in_any_case(code.substr(at), search.text)) &&
                              !(search.wants_whole_words && (is_inside_word(span.begin) || is_inside_word(span.end)));
        if (is_match) {
            matches.push_back(span);
        }
        at = is_match ? span.end : at + 1;
    }
    return matches;
}

TextEdit replace_matches(std::u16string_view code, std::span<const Span> matches, std::u16string_view replacement) {
    std::u16string text;
    auto done = matches.front().begin;
    for (const auto match : matches) {
        text.append(code.substr(done, match.begin - done)).append(replacement);
        done = match.end;
    }
    return TextEdit::typing({.begin = matches.front().begin, .end = done}, std::move(text));
}

} // namespace pyforcalc::code_text
