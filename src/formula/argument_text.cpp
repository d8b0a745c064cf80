#include "formula/argument_text.hpp"

#include <algorithm>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view typed_start = u"ORG.PYFORCALC.ADDIN.RANGE(";

} // namespace

std::size_t argument_length(std::u16string_view text) {
    char16_t quote = 0;
    std::size_t depth = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const auto letter = text[index];
        if (quote != 0) {
            quote = letter == quote ? u'\0' : quote;
        } else if (letter == u'"' || letter == u'\'') {
            quote = letter;
        } else if (letter == u'(' || letter == u'{' || letter == u'[') {
            ++depth;
        } else if (depth == 0 && (letter == u';' || letter == u')')) {
            return index;
        } else if (depth > 0 && (letter == u')' || letter == u'}' || letter == u']')) {
            --depth;
        }
    }
    return text.size();
}

std::vector<std::u16string_view> arguments_of(std::u16string_view formula, const CallSite& call) {
    auto rest = formula.substr(call.begin, call.end - call.begin);
    rest.remove_prefix(rest.find(u'('));
    std::vector<std::u16string_view> arguments;
    do {
        const auto argument = rest.substr(1, argument_length(rest.substr(1)));
        arguments.push_back(without_spaces(argument));
        rest.remove_prefix(1 + argument.size());
    } while (rest.starts_with(u';'));
    return arguments;
}

std::optional<std::u16string> inside_typed(std::u16string_view argument) {
    argument = without_spaces(argument);
    const auto is_same_letter = [](char16_t found, char16_t wanted) {
        return found == wanted || (wanted >= u'A' && found == wanted + (u'a' - u'A'));
    };
    if (!std::ranges::equal(argument.substr(0, typed_start.size()), typed_start, is_same_letter)) {
        return std::nullopt;
    }
    argument.remove_prefix(typed_start.size());
    const auto length = argument_length(argument);
    return argument.substr(length) == u")" ? std::optional(std::u16string(argument.substr(0, length))) : std::nullopt;
}

std::u16string with_typing(std::u16string_view argument, bool is_typed) {
    const auto inside = inside_typed(argument);
    if (inside.has_value() == is_typed) {
        return std::u16string(argument);
    }
    return inside ? *inside : std::u16string(typed_start).append(without_spaces(argument)).append(u")");
}

} // namespace pyforcalc::formula
