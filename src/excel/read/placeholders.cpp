#include "excel/read/placeholders.hpp"

#include "formula/lexer.hpp"

#include <algorithm>
#include <optional>
#include <string>

namespace pyforcalc::excel {
namespace {

bool ends_in_xl_call(std::u16string_view code) {
    const auto trimmed = [](std::u16string_view text) { return text.substr(0, text.find_last_not_of(u" \t\r\n") + 1); };
    code = trimmed(code);
    return code.ends_with(u'(') && trimmed(code.substr(0, code.size() - 1)).ends_with(u"xl");
}

std::optional<Placeholder> placeholder_at(std::u16string_view script, std::size_t begin) {
    constexpr std::size_t most_digits = 3;
    if (!script.substr(begin).starts_with(u"%P")) {
        return std::nullopt;
    }
    const auto rest = script.substr(begin + 2, most_digits + 1);
    const auto digits = rest.substr(0, rest.find_first_not_of(u"0123456789"));
    std::size_t number = 0;
    for (const char16_t digit : digits) {
        number = number * 10 + (digit - u'0');
    }
    if (number < 2 || !rest.substr(digits.size()).starts_with(u'%')) {
        return std::nullopt;
    }
    return Placeholder{.begin = begin,
                       .end = begin + digits.size() + 3,
                       .argument = number - 2,
                       .is_given_to_xl = ends_in_xl_call(script.substr(0, begin))};
}

// Gives the string's end. Between the braces of an f-string there is code.
std::size_t pass_string(std::u16string_view script, std::size_t begin, std::vector<Placeholder>& found) {
    const char16_t quote = script[begin];
    const std::u16string triple(3, quote);
    const auto closer = script.substr(begin, script.substr(begin).starts_with(triple) ? 3 : 1);
    const auto prefix = script.substr(begin - std::min<std::size_t>(begin, 2), std::min<std::size_t>(begin, 2));
    const bool is_formatted = prefix.ends_with(u'f') || prefix.ends_with(u'F') || formula::is_same_name(prefix, u"fr");
    std::size_t depth = 0;
    auto at = begin + closer.size();
    for (; at < script.size() && !script.substr(at).starts_with(closer); ++at) {
        if (script[at] == u'\\' || (depth == 0 && script.substr(at).starts_with(u"{{"))) {
            ++at;
        } else if (script[at] == u'{' && is_formatted) {
            ++depth;
        } else if (script[at] == u'}' && depth > 0) {
            --depth;
        } else if (auto place = depth > 0 ? placeholder_at(script, at) : std::nullopt; place && place->is_given_to_xl) {
            place->quote = quote == u'"' ? u'\'' : u'"';
            at = found.emplace_back(*place).end - 1;
        }
    }
    return at + closer.size();
}

} // namespace

std::vector<Placeholder> placeholders_in(std::u16string_view script) {
    std::vector<Placeholder> found;
    for (std::size_t at = 0; at < script.size();) {
        if (script[at] == u'#') {
            at = script.find_first_of(u"\r\n", at);
        } else if (script[at] == u'"' || script[at] == u'\'') {
            at = pass_string(script, at, found);
        } else if (const auto place = placeholder_at(script, at)) {
            at = found.emplace_back(*place).end;
        } else {
            ++at;
        }
    }
    return found;
}

} // namespace pyforcalc::excel
