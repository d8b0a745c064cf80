#include "formula/function_calls.hpp"

#include "formula/argument_text.hpp"
#include "formula/python_cell.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace pyforcalc::formula {
namespace {

using ChangeArgument = std::function<std::optional<std::u16string>(std::u16string_view)>;

// No argument that is changed may hold a call.
std::u16string with_arguments_changed(std::u16string_view formula, const ChangeArgument& change) {
    std::map<std::size_t, std::pair<std::size_t, std::u16string>, std::greater<>> changes; // last first
    for (const auto& call : FormulaText::parse(formula).calls) {
        for (const auto arguments = arguments_of(formula, call); const auto old : std::span(arguments).subspan(1)) {
            if (auto text = call.function == &own::call ? change(old) : std::nullopt) {
                changes[static_cast<std::size_t>(old.data() - formula.data())] = {old.size(), std::move(*text)};
            }
        }
    }
    std::u16string changed(formula);
    for (const auto& [start, part] : changes) {
        changed.replace(start, part.first, part.second);
    }
    return changed;
}

} // namespace

std::u16string with_functions_called(std::u16string_view formula, const std::vector<std::u16string>& functions) {
    const auto tokens = tokens_without_spaces(formula);
    std::u16string text(formula);
    for (auto index = tokens.size(); index-- > 0;) {
        const auto& token = tokens[index];
        const auto name =
            std::ranges::find_if(functions, [&](const auto& one) { return is_same_name(one, token.text); });
        if (token.kind == TokenKind::function && name != functions.end()) {
            const bool has_arguments = index + 2 < tokens.size() && tokens[index + 2].kind != TokenKind::close;
            text.replace(token.begin, tokens[index + 1].end() - token.begin,
                         std::u16string(own::call.api_name) + u'(' + as_string(*name) + (has_arguments ? u";" : u""));
        }
    }
    return text;
}

std::u16string with_places_passed(std::u16string_view formula, const KnownNames& known) {
    return with_arguments_changed(without_places_passed(formula),
                                  [&](std::u16string_view argument) { return as_place(argument, known); });
}

std::u16string without_places_passed(std::u16string_view formula) {
    return with_arguments_changed(formula, [](std::u16string_view argument) {
        const auto address = address_in(argument);
        return is_place(argument) && !calls_python(address) ? std::optional(std::u16string(address)) : std::nullopt;
    });
}

} // namespace pyforcalc::formula
