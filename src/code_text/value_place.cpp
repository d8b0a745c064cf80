#include "code_text/value_place.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::code_text {
namespace {

bool ends_with_word(std::u16string_view text, std::u16string_view word) {
    return text.ends_with(word) && (text.size() == word.size() || !is_word_unit(text[text.size() - word.size() - 1]));
}

// Both take the rest of the line on their side.
bool may_precede_a_value(std::u16string_view head) {
    constexpr std::array before_a_value{u"and", u"elif", u"else",   u"if",    u"in",
                                        u"not", u"or",   u"return", u"while", u"yield"};
    const auto code = head.substr(0, head.find_last_not_of(u" \t") + 1);
    if (code.empty() || std::u16string_view(u"=([{,:;+-*/%<>&|^~@").find(code.back()) != std::u16string_view::npos) {
        return true;
    }
    return code.size() < head.size() &&
           std::ranges::any_of(before_a_value, [&](const char16_t* word) { return ends_with_word(code, word); });
}

bool may_follow_a_value(std::u16string_view tail, bool starts_the_line) {
    const auto next = tail.find_first_not_of(u" \t");
    if (next == std::u16string_view::npos ||
        std::u16string_view(u")]},.:;+-*/%<>=!&|^").find(tail[next]) != std::u16string_view::npos) {
        return true;
    }
    const auto rest = tail.substr(next);
    constexpr std::array words{u"#", u"and ", u"else ", u"for ", u"if ", u"in ", u"is ", u"or "};
    return next > 0 && !starts_the_line &&
           std::ranges::any_of(words, [&](const char16_t* word) { return rest.starts_with(word); });
}

// Widens the span over xl( or xl(" and over what closes that.
Span with_begun_call(std::u16string_view head, Span span, std::u16string_view tail) {
    for (const std::u16string_view opening : {u"xl(", u"xl(\"", u"xl('"}) {
        if (ends_with_word(head, opening)) {
            const auto closing = std::u16string(opening.substr(3)) + u')';
            const bool is_closed = tail.starts_with(closing);
            if (is_closed || tail.empty()) {
                return {.begin = span.begin - opening.size(), .end = span.end + (is_closed ? closing.size() : 0)};
            }
        }
    }
    return span;
}

} // namespace

std::optional<Span> place_for_value(const Source& source, Span selection) {
    const auto line = source.line(source.line_at(selection.begin));
    if (selection.end > line.end) {
        return std::nullopt;
    }
    const auto before = [&](Span span) { return Span{.begin = line.begin, .end = span.begin}.of(source.text()); };
    const auto after = [&](Span span) { return Span{.begin = span.end, .end = line.end}.of(source.text()); };
    const auto place = with_begun_call(before(selection), selection, after(selection));
    const auto token = source.token_before(place.begin);
    const bool is_in_text = token && (token->kind == TokenKind::string || token->kind == TokenKind::comment);
    const auto head = before(place);
    const bool starts_the_line = head.find_first_not_of(u" \t") == std::u16string_view::npos;
    if (is_in_text || ends_with_word(head, u"xl(") || !may_precede_a_value(head) ||
        !may_follow_a_value(after(place), starts_the_line)) {
        return std::nullopt;
    }
    return place;
}

} // namespace pyforcalc::code_text
