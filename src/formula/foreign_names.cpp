#include "formula/foreign_names.hpp"

#include "formula/functions.hpp"
#include "formula/lexer.hpp"

#include <algorithm>

namespace pyforcalc::formula {

std::u16string_view without_unknown_prefix(std::u16string_view function) {
    constexpr std::u16string_view prefix = u"_xludf.";
    return function.substr(starts_with_name(function, prefix) ? prefix.size() : 0);
}

std::vector<ForeignCall> foreign_calls(std::u16string_view formula) {
    constexpr std::u16string_view librepy_prefix = u"ORG.EXTENSION.WRITERAGENT.PYTHONFUNCTION.";
    std::vector<ForeignCall> calls;
    for (Lexer lexer(formula); const auto token = lexer.next();) {
        if (token->kind != TokenKind::function) {
            continue;
        }
        const auto name = without_unknown_prefix(token->text);
        const bool is_librepy = starts_with_name(name, librepy_prefix);
        const auto* function = own_function_typed_as(name.substr(is_librepy ? librepy_prefix.size() : 0));
        function = function == nullptr && name != token->text ? own_function(name) : function;
        if (function != nullptr && (!is_librepy || function == &own::py || function == &own::python)) {
            calls.push_back({token->begin, token->text, function->api_name, is_librepy});
        }
    }
    return calls;
}

bool calls_other_python(std::u16string_view formula) {
    return std::ranges::any_of(tokens_of(formula), [](const Token& token) {
        const auto last_part = token.text.substr(token.text.rfind(u'.') + 1);
        return token.kind == TokenKind::function && own_function(token.text) == nullptr &&
               (is_same_name(last_part, own::py.short_name) || is_same_name(last_part, own::python.short_name) ||
                starts_with_name(token.text, u"PY."));
    });
}

std::u16string with_own_names(std::u16string_view formula, const std::vector<ForeignCall>& calls) {
    std::u16string repaired;
    std::size_t copied = 0;
    for (const auto& call : calls) {
        repaired.append(formula.substr(copied, call.start - copied)).append(call.own_name);
        copied = call.start + call.name.size();
    }
    return repaired.append(formula.substr(copied));
}

bool is_whole_formula(std::u16string_view formula, const ForeignCall& call) {
    const auto tokens = tokens_without_spaces(formula);
    if (tokens.size() < 2 || tokens[1].begin != call.start) {
        return false;
    }
    int depth = 0;
    for (const auto& token : tokens) {
        if (token.kind == TokenKind::open) {
            ++depth;
        } else if (token.kind == TokenKind::close && --depth == 0) {
            return &token == &tokens.back();
        }
    }
    return false;
}

} // namespace pyforcalc::formula
