#include "formula/array_use.hpp"

#include "formula/lexer.hpp"

#include <algorithm>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view computing_on_arrays =
    u" SUMPRODUCT MMULT LOOKUP XLOOKUP XMATCH FILTER SORT SORTBY UNIQUE "
    u"SUMX2MY2 SUMX2PY2 SUMXMY2 CORREL SLOPE INTERCEPT RSQ ";
constexpr std::u16string_view taking_one_value =
    u" ABS DAY EXP IF IFERROR INT ISBLANK ISERROR ISNA ISNUMBER ISTEXT LEFT LEN LN LOG LOG10 LOWER MID MOD MONTH NOT "
    u"POWER RIGHT ROUND SEARCH SQRT SUBSTITUTE TEXT TRIM UPPER VALUE WEEKDAY YEAR ";
constexpr std::u16string_view giving_an_array =
    u" FILTER FREQUENCY LINEST MINVERSE MMULT SEQUENCE SORT SORTBY TRANSPOSE UNIQUE ";

bool lists_name(std::u16string_view list, std::u16string_view name) {
    return std::ranges::any_of(formula::tokens_without_spaces(list),
                               [&](const Token& listed) { return is_same_name(listed.text, name); });
}

bool is_arithmetic(const Token& token) {
    return token.kind == TokenKind::operator_ && token.text.find_first_of(u"+-*/^&=<>") == 0;
}

// Leaves out the leading =, and the sheets before references, in Calc's syntax or Excel's.
std::vector<Token> tokens_without_sheets(std::u16string_view text) {
    std::vector<Token> tokens;
    for (const auto& token : tokens_without_spaces(text.substr(text.starts_with(u'=') ? 1 : 0))) {
        if (token.text == u"!" && !tokens.empty()) {
            tokens.pop_back();
        } else if (token.kind != TokenKind::sheet && token.kind != TokenKind::file) {
            tokens.push_back(token);
        }
    }
    return tokens;
}

} // namespace

bool seems_to_need_array(std::u16string_view text) {
    const auto tokens = tokens_without_sheets(text);
    std::vector<std::u16string_view> open_calls; // empty for a bracket that only groups
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const auto before = index > 0 ? tokens[index - 1] : Token{};
        const auto after = index + 1 < tokens.size() ? tokens[index + 1] : Token{};
        if (tokens[index].kind == TokenKind::open) {
            open_calls.push_back(before.kind == TokenKind::function ? before.text : u"");
        } else if (tokens[index].kind == TokenKind::close && !open_calls.empty()) {
            open_calls.pop_back();
        } else if (tokens[index].kind == TokenKind::range) {
            const bool is_one_value = open_calls.empty() || lists_name(taking_one_value, open_calls.back()) ||
                                      is_arithmetic(before) || is_arithmetic(after);
            const auto forces_array = [](const auto& name) { return lists_name(computing_on_arrays, name); };
            if (is_one_value && std::ranges::none_of(open_calls, forces_array)) {
                return true;
            }
        }
    }
    return !tokens.empty() && lists_name(giving_an_array, tokens.front().text);
}

} // namespace pyforcalc::formula
