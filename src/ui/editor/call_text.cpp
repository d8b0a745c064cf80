#include "ui/editor/call_text.hpp"

#include "calc/formula_text.hpp"

#include <algorithm>

namespace pyforcalc::ui::editor {
namespace {

constexpr std::u16string_view typed_start = u"ORG.PYFORCALC.ADDIN.RANGE(";

// The length of the first argument: up to a semicolon or closing bracket of the call's own.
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

CallText call_at(std::u16string_view formula, std::size_t begin) {
    CallText call{.before = std::u16string(formula.substr(0, formula.find(u'(', begin) + 1))};
    auto rest = formula.substr(call.before.size());
    const auto take_argument = [&] {
        const auto argument = rest.substr(0, argument_length(rest));
        rest.remove_prefix(argument.size());
        return std::u16string(argument);
    };
    call.code = take_argument();
    while (rest.starts_with(u';')) {
        rest.remove_prefix(1);
        call.arguments.push_back(take_argument());
    }
    call.after = rest;
    return call;
}

} // namespace

std::vector<CallText> CallText::all_in(std::u16string_view formula) {
    auto sites = calc::FormulaText::parse(formula).calls;
    std::ranges::sort(sites, {}, &calc::CallSite::begin);
    std::vector<CallText> calls;
    calls.reserve(sites.size());
    for (const auto& site : sites) {
        calls.push_back(call_at(formula, site.begin));
    }
    return calls;
}

std::u16string CallText::formula() const {
    auto text = before + code;
    for (const auto& argument : arguments) {
        text.append(u";").append(argument);
    }
    return text + after;
}

std::u16string_view without_spaces(std::u16string_view text) {
    constexpr std::u16string_view spaces = u" \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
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

} // namespace pyforcalc::ui::editor
