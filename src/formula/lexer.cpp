#include "formula/lexer.hpp"

#include <algorithm>

namespace pyforcalc::formula {
namespace {

// Each function named `..._length` measures a thing at the start of its text, and gives 0 if none is there.

constexpr std::u16string_view space_characters = u" \t\r\n";

char16_t upper_case(char16_t unit) {
    return unit >= u'a' && unit <= u'z' ? static_cast<char16_t>(unit - u'a' + u'A') : unit;
}

bool is_letter(char16_t unit) {
    return upper_case(unit) >= u'A' && upper_case(unit) <= u'Z';
}

bool is_digit(char16_t unit) {
    return unit >= u'0' && unit <= u'9';
}

bool is_in_word(char16_t unit) {
    return is_letter(unit) || is_digit(unit) || unit > 127 || unit == u'.' || unit == u'_' || unit == u'$' ||
           unit == u'\\' || unit == u'?';
}

std::size_t run_length(std::u16string_view text, bool (*belongs)(char16_t)) {
    return std::ranges::find_if_not(text, belongs) - text.begin();
}

std::size_t space_length(std::u16string_view text) {
    return std::min(text.find_first_not_of(space_characters), text.size());
}

// The text starts with a quote. A doubled one stands for itself.
std::size_t quoted_length(std::u16string_view text) {
    std::size_t length = 0;
    while (length < text.size() && text[length] == text.front()) {
        length = std::min(text.find(text.front(), length + 1), text.size() - 1) + 1;
    }
    return length;
}

// The text starts with a square bracket. Such brackets nest, and an apostrophe escapes the character after it.
std::size_t table_part_length(std::u16string_view text) {
    std::size_t depth = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        if (text[index] == u'\'') {
            ++index;
        } else if (text[index] == u'[') {
            ++depth;
        } else if (text[index] == u']' && --depth == 0) {
            return index + 1;
        }
    }
    return text.size();
}

std::size_t error_length(std::u16string_view text) {
    for (const std::u16string_view error :
         {u"#N/A", u"#REF!", u"#NAME?", u"#VALUE!", u"#DIV/0!", u"#NUM!", u"#NULL!"}) {
        if (text.starts_with(error)) {
            return error.size();
        }
    }
    return 0;
}

std::size_t number_length(std::u16string_view text) {
    auto length = run_length(text, is_digit);
    if (text.substr(length).starts_with(u'.')) {
        length += 1 + run_length(text.substr(length + 1), is_digit);
    }
    if (length == 0 || text.substr(0, length) == u".") {
        return 0;
    }
    if (const auto rest = text.substr(length); rest.size() > 1 && upper_case(rest[0]) == u'E') {
        const std::size_t start = rest[1] == u'+' || rest[1] == u'-' ? 2 : 1;
        const auto digits = run_length(rest.substr(start), is_digit);
        length += digits > 0 ? start + digits : 0;
    }
    return length < text.size() && is_in_word(text[length]) ? 0 : length;
}

std::size_t sheet_length(std::u16string_view text) {
    const std::size_t dollar = text.starts_with(u'$') ? 1 : 0;
    if (text.substr(dollar).starts_with(u'\'')) {
        const auto length = dollar + quoted_length(text.substr(dollar));
        return text.substr(length).starts_with(u'.') ? length + 1 : 0;
    }
    // A name can't hold a dot, so whatever comes before the last one is a sheet.
    const auto dot = text.substr(0, run_length(text, is_in_word)).rfind(u'.');
    return dot == std::u16string_view::npos ? 0 : dot + 1;
}

// A word that is a cell, or one end of a range of whole columns or rows.
struct Corner {
    std::size_t length = 0;
    bool has_column = false;
    bool has_row = false;
};

Corner corner_at(std::u16string_view text) {
    const auto word = text.substr(0, run_length(text, is_in_word));
    auto rest = word;
    const auto take = [&](bool (*belongs)(char16_t)) {
        const std::size_t dollar = rest.starts_with(u'$') ? 1 : 0;
        const auto part = rest.substr(dollar, run_length(rest.substr(dollar), belongs));
        rest.remove_prefix(part.empty() ? 0 : dollar + part.size());
        return part;
    };
    const auto column = take(is_letter);
    const auto row = take(is_digit);
    // Past the sheet's edge, a word such as ZZZ1 or CODE1 is a name.
    constexpr std::u16string_view last_column = u"XFD";
    constexpr std::size_t most_row_digits = 8;
    const bool is_on_sheet = column.size() <= last_column.size() && row.size() <= most_row_digits &&
                             (column.size() < last_column.size() ||
                              !std::ranges::lexicographical_compare(last_column, column, {}, {}, upper_case)) &&
                             (row.empty() || row.find_first_not_of(u'0') != std::u16string_view::npos);
    return rest.empty() && is_on_sheet ? Corner{word.size(), !column.empty(), !row.empty()} : Corner{};
}

bool is_before_bracket(std::u16string_view text, std::size_t length) {
    return text.substr(length + space_length(text.substr(length))).starts_with(u'(');
}

std::size_t range_length(std::u16string_view text) {
    const auto first = corner_at(text);
    if (first.length == 0 || !text.substr(first.length).starts_with(u':')) {
        return 0;
    }
    const auto last_begin = first.length + 1 + sheet_length(text.substr(first.length + 1));
    const auto last = corner_at(text.substr(last_begin));
    const auto length = last_begin + last.length;
    const bool corners_match = first.has_column == last.has_column && first.has_row == last.has_row;
    return corners_match && !is_before_bracket(text, length) ? length : 0;
}

struct Match {
    TokenKind kind;
    std::size_t length = 1;
};

Match match_quoted(std::u16string_view text) {
    if (const auto length = sheet_length(text)) {
        return {TokenKind::sheet, length};
    }
    const auto length = quoted_length(text);
    return text.substr(length).starts_with(u'#') ? Match{TokenKind::file, length + 1}
                                                 : Match{TokenKind::quoted_name, length};
}

Match match_word(std::u16string_view text) {
    if (const auto length = range_length(text)) {
        return {TokenKind::range, length};
    }
    if (const auto length = number_length(text)) {
        return {TokenKind::number, length};
    }
    const auto word = text.substr(0, run_length(text, is_in_word));
    if (is_before_bracket(text, word.size())) {
        return {TokenKind::function, word.size()};
    }
    if (const auto length = sheet_length(text)) {
        return {TokenKind::sheet, length};
    }
    if (const auto corner = corner_at(text); corner.has_column && corner.has_row) {
        return {TokenKind::cell, word.size()};
    }
    return {word.find(u'$') == std::u16string_view::npos ? TokenKind::name : TokenKind::error, word.size()};
}

Match match_token(std::u16string_view text) {
    switch (text.front()) {
    case u'"':
        return {TokenKind::string, quoted_length(text)};
    case u'\'':
        return match_quoted(text);
    case u'[':
        return {TokenKind::table_part, table_part_length(text)};
    case u'#':
        return error_length(text) > 0 ? Match{TokenKind::error, error_length(text)} : Match{TokenKind::operator_};
    case u';':
        return {TokenKind::separator};
    case u'(':
        return {TokenKind::open};
    case u')':
        return {TokenKind::close};
    case u'{':
        return {TokenKind::array_open};
    case u'}':
        return {TokenKind::array_close};
    default:
        if (const auto length = space_length(text)) {
            return {TokenKind::space, length};
        }
        return is_in_word(text.front()) ? match_word(text) : Match{TokenKind::operator_};
    }
}

} // namespace

std::optional<Token> Lexer::next() {
    if (rest_.empty()) {
        return std::nullopt;
    }
    const auto [kind, length] = match_token(rest_);
    const Token token{.kind = kind, .text = rest_.substr(0, length), .begin = position_};
    rest_.remove_prefix(length);
    position_ += length;
    return token;
}

std::vector<Token> tokens_of(std::u16string_view formula) {
    std::vector<Token> tokens;
    for (Lexer lexer(formula); const auto token = lexer.next();) {
        tokens.push_back(*token);
    }
    return tokens;
}

std::vector<Token> tokens_without_spaces(std::u16string_view formula) {
    auto tokens = tokens_of(formula);
    std::erase_if(tokens, [](const Token& token) { return token.kind == TokenKind::space; });
    return tokens;
}

bool is_closed(const Token& token) {
    return std::ranges::count(token.text, token.text.front()) % 2 == 0;
}

bool is_same_name(std::u16string_view left, std::u16string_view right) {
    return std::ranges::equal(left, right, {}, upper_case, upper_case);
}

bool starts_with_name(std::u16string_view text, std::u16string_view start) {
    return is_same_name(text.substr(0, start.size()), start);
}

std::u16string_view without_spaces(std::u16string_view text) {
    text.remove_prefix(space_length(text));
    return text.substr(0, text.find_last_not_of(space_characters) + 1);
}

} // namespace pyforcalc::formula
