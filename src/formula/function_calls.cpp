#include "formula/function_calls.hpp"

#include "formula/argument_text.hpp"
#include "formula/foreign_names.hpp"
#include "formula/python_cell.hpp"

#include <algorithm>
#include <map>

namespace pyforcalc::formula {
namespace {

// It gets the argument, the text that names the function, and the argument's place from 0.
using ChangeArgument =
    std::function<std::optional<std::u16string>(std::u16string_view, std::u16string_view, std::size_t)>;

std::optional<std::u16string> without_place(std::u16string_view argument) {
    const auto address = address_in(argument);
    return is_place(argument) && !calls_python(address) ? std::optional(std::u16string(address)) : std::nullopt;
}

// No argument that is changed may hold a call.
std::u16string with_arguments_changed(std::u16string_view formula, const ChangeArgument& change) {
    std::map<std::size_t, std::pair<std::size_t, std::u16string>, std::greater<>> changes; // last first
    for (const auto& call : FormulaText::parse(formula).calls) {
        const auto arguments = arguments_of(formula, call);
        for (std::size_t index = 1; call.function == &own::call && index < arguments.size(); ++index) {
            const auto old = arguments[index];
            if (auto text = change(old, arguments[0], index - 1)) {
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
        const auto name = std::ranges::find_if(
            functions, [&](const auto& one) { return is_same_name(one, without_unknown_prefix(token.text)); });
        if (token.kind == TokenKind::function && name != functions.end()) {
            const bool has_arguments = index + 2 < tokens.size() && tokens[index + 2].kind != TokenKind::close;
            text.replace(token.begin, tokens[index + 1].end() - token.begin,
                         std::u16string(own::call.api_name) + u'(' + as_string(*name) + (has_arguments ? u";" : u""));
        }
    }
    return text;
}

std::u16string with_places_passed(std::u16string_view formula, const KnownNames& known, const NeedsPlace& needs_place) {
    return with_arguments_changed(
        formula, [&](std::u16string_view argument, std::u16string_view function, std::size_t index) {
            if (const auto bare = without_place(argument)) {
                return std::optional(as_place(*bare, known).value_or(*bare));
            }
            const auto name = literal_of(function);
            const auto tokens = tokens_of(argument);
            const bool is_one_cell = !tokens.empty() && tokens.back().kind == TokenKind::cell &&
                                     (tokens.size() == 1 || (tokens.size() == 2 && tokens[0].kind == TokenKind::sheet));
            return is_one_cell && name && needs_place &&
                           !needs_place({.function = *name, .index = index, .address = argument})
                       ? std::nullopt
                       : as_place(argument, known);
        });
}

std::u16string without_places_passed(std::u16string_view formula) {
    return with_arguments_changed(formula,
                                  [](std::u16string_view argument, auto, auto) { return without_place(argument); });
}

} // namespace pyforcalc::formula
