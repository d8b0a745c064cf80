#include "formula/literals.hpp"

#include "formula/lexer.hpp"

#include <charconv>
#include <span>
#include <utility>
#include <vector>

namespace pyforcalc::formula {
namespace {

constexpr std::u16string_view character_start = u"UNICHAR(";

// Nothing unless the whole token is a number that the type can hold.
template <typename Number>
std::optional<Number> value_of_number(const Token& token) {
    if (token.kind != TokenKind::number) {
        return std::nullopt;
    }
    const std::string digits(token.text.begin(), token.text.end());
    Number number{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc{} && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

bool take_token(std::span<const Token>& tokens, std::u16string_view text) {
    const bool is_there = !tokens.empty() && tokens.front().text == text;
    tokens = tokens.subspan(is_there ? 1 : 0);
    return is_there;
}

// Takes a string or UNICHAR(n) off the front, and appends its value.
bool take_piece(std::span<const Token>& tokens, std::u16string& value) {
    const bool is_character = take_token(tokens, u"UNICHAR");
    if ((is_character && !take_token(tokens, u"(")) || tokens.empty()) {
        return false;
    }
    auto token = tokens.front();
    tokens = tokens.subspan(1);
    if (!is_character) {
        return take_string(token.text, value);
    }
    const auto unit = value_of_number<std::uint16_t>(token);
    value += static_cast<char16_t>(unit.value_or(0));
    return unit && take_token(tokens, u")");
}

bool fits_in_xml(char16_t unit) {
    return (unit >= u' ' && unit < 0xFFFE) || unit == u'\n' || unit == u'\t' || unit == u'\r';
}

// Whether another underscore would make _x0041_, which Calc escapes in an .xlsx formula but doesn't read back.
bool ends_in_xlsx_escape(std::u16string_view text) {
    const auto start = text.substr(0, text.find_last_not_of(u"0123456789abcdefABCDEF") + 1);
    return start.size() < text.size() && (start.ends_with(u"_x") || start.ends_with(u"_X"));
}

std::vector<std::u16string> literal_pieces(std::u16string_view text) {
    // Excel takes strings of 255 characters in a formula of 8,192. Past that, only Calc's limit of 1,024 counts.
    const std::size_t longest = text.size() <= 8192 ? 250 : 1000;
    std::vector<std::u16string> pieces;
    std::u16string open;
    const auto close = [&] {
        if (!open.empty()) {
            pieces.push_back(u'"' + std::exchange(open, {}) + u'"');
        }
    };
    for (const char16_t unit : text) {
        const bool ends_pair = unit >= 0xDC00 && unit <= 0xDFFF;
        if (!fits_in_xml(unit) || (open.size() >= longest && !ends_pair) ||
            (unit == u'_' && ends_in_xlsx_escape(open))) {
            close();
        }
        if (fits_in_xml(unit)) {
            open.append(unit == u'"' ? 2 : 1, unit);
        } else {
            const auto digits = std::to_string(unit);
            pieces.push_back(std::u16string(character_start) + std::u16string(digits.begin(), digits.end()) + u')');
        }
    }
    close();
    return pieces.empty() ? std::vector<std::u16string>{u"\"\""} : pieces;
}

} // namespace

std::optional<std::u16string> literal_of(std::u16string_view argument) {
    const auto tokens = tokens_without_spaces(argument);
    std::span rest(tokens);
    std::u16string value;
    std::size_t depth = 0;
    do {
        while (take_token(rest, u"(")) {
            ++depth;
        }
        if (!take_piece(rest, value)) {
            return std::nullopt;
        }
        while (depth > 0 && take_token(rest, u")")) {
            --depth;
        }
    } while (take_token(rest, u"&"));
    return rest.empty() && depth == 0 ? std::optional(value) : std::nullopt;
}

std::u16string literal_for(std::u16string_view text) {
    // Calc keeps the result of each &, so one long chain would take quadratic time and memory.
    constexpr std::size_t group_size = 32;
    const auto pieces = literal_pieces(text);
    const bool is_grouped = pieces.size() > group_size;
    std::u16string joined;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (index > 0) {
            joined += is_grouped && index % group_size == 0 ? u")&(" : u"&";
        }
        joined += pieces[index];
    }
    return is_grouped ? u'(' + joined + u')' : joined;
}

std::u16string as_string(std::u16string_view text) {
    std::u16string quoted = u"\"";
    for (const char16_t unit : text) {
        quoted.append(unit == u'"' ? 2 : 1, unit);
    }
    return quoted + u'"';
}

bool take_string(std::u16string_view& formula, std::u16string& value) {
    const auto token = Lexer(formula).next();
    if (!token || token->kind != TokenKind::string || !is_closed(*token)) {
        return false;
    }
    for (std::size_t index = 1; index + 1 < token->text.size(); index += token->text[index] == u'"' ? 2 : 1) {
        value += token->text[index];
    }
    formula.remove_prefix(token->text.size());
    return true;
}

std::optional<double> number_of(std::u16string_view argument) {
    const auto tokens = tokens_without_spaces(argument);
    std::span rest(tokens);
    const bool is_negative = !take_token(rest, u"+") && take_token(rest, u"-");
    const auto number = rest.size() == 1 ? value_of_number<double>(rest.front()) : std::nullopt;
    return number && is_negative ? -*number : number;
}

std::u16string strings_in(std::u16string_view formula) {
    std::u16string strings;
    bool is_inside = false;
    for (const char16_t unit : formula) {
        if (unit == u'"') {
            is_inside = !is_inside;
        } else if (is_inside) {
            strings += unit;
        }
    }
    return strings;
}

} // namespace pyforcalc::formula
