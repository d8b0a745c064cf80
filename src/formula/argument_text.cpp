#include "formula/argument_text.hpp"

#include "formula/functions.hpp"

namespace pyforcalc::formula {

std::size_t argument_length(std::u16string_view text) {
    std::size_t depth = 0;
    for (Lexer lexer(text); const auto token = lexer.next();) {
        const auto kind = token->kind;
        if (kind == TokenKind::open || kind == TokenKind::array_open) {
            ++depth;
        } else if (depth == 0 && (kind == TokenKind::separator || kind == TokenKind::close)) {
            return token->begin;
        } else if (depth > 0 && (kind == TokenKind::close || kind == TokenKind::array_close)) {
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
    const auto tokens = tokens_without_spaces(argument);
    if (tokens.empty() || tokens[0].kind != TokenKind::function || own_function(tokens[0].text) != &own::range) {
        return std::nullopt;
    }
    argument = argument.substr(0, tokens.back().end()).substr(tokens[1].end());
    const auto length = argument_length(argument);
    return argument.substr(length) == u")" ? std::optional(std::u16string(argument.substr(0, length))) : std::nullopt;
}

std::u16string with_typing(std::u16string_view argument, bool is_typed) {
    const auto inside = inside_typed(argument);
    if (inside.has_value() == is_typed) {
        return std::u16string(argument);
    }
    return inside ? *inside
                  : std::u16string(own::range.api_name).append(u"(").append(without_spaces(argument)).append(u")");
}

} // namespace pyforcalc::formula
