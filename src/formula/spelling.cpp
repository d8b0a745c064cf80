#include "formula/spelling.hpp"

#include "formula/lexer.hpp"
#include "formula/literals.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace pyforcalc::formula {
namespace {

bool is_control_character(char16_t unit) {
    return unit < u' ';
}

bool is_one_string(std::u16string_view literal) {
    return Lexer(literal).next()->text == literal;
}

std::u16string respelled_string(std::u16string_view string) {
    std::u16string value;
    if (!take_string(string, value)) {
        throw std::invalid_argument("a string has no closing quote. Inside a string, write a quote as \"\"");
    }
    return literal_for(value);
}

class Speller {
public:
    Speller(std::span<const Token> tokens, const std::function<bool(std::u16string_view)>& is_sheet)
        : rest_(tokens), is_sheet_(is_sheet) {}

    SpelledFormula spell() && {
        skip(u"=");
        while (!rest_.empty()) {
            add(take());
        }
        if (depth_ > 0) {
            throw std::invalid_argument("a closing bracket is missing");
        }
        return {.text = u'=' + text_, .names_other_file = names_other_file_};
    }

private:
    [[nodiscard]] bool is_next(std::u16string_view text) const { return !rest_.empty() && rest_.front().text == text; }

    bool skip(std::u16string_view text) {
        const bool is_there = is_next(text);
        rest_ = rest_.subspan(is_there ? 1 : 0);
        return is_there;
    }

    const Token& take() {
        const auto& token = rest_.front();
        rest_ = rest_.subspan(1);
        return token;
    }

    void add(const Token& token) {
        switch (token.kind) {
        case TokenKind::string: {
            const auto literal = respelled_string(token.text);
            text_ += is_one_string(literal) ? literal : u'(' + literal + u')';
            break;
        }
        case TokenKind::array_open:
            add_array();
            break;
        case TokenKind::quoted_name:
            add_quoted_name(token);
            break;
        case TokenKind::file:
            names_other_file_ = true;
            add_as_it_is(token.text);
            break;
        case TokenKind::sheet:
        case TokenKind::name:
        case TokenKind::cell:
        case TokenKind::range:
        case TokenKind::number:
            add_word(token);
            break;
        case TokenKind::space:
        case TokenKind::function:
            text_ += token.text;
            break;
        default:
            // The lexer takes $Data for a broken reference, but before ! it is a sheet.
            if (token.text.starts_with(u'$')) {
                add_word(token);
            } else {
                add_sign(token.text);
            }
        }
    }

    void add_as_it_is(std::u16string_view text) {
        if (text.find(u'\0') != std::u16string_view::npos) {
            throw std::invalid_argument("a sheet's name holds a control character");
        }
        text_ += text;
    }

    void add_sheet(std::u16string_view quoted) {
        text_ += text_.ends_with(u'$') ? u"" : u"$";
        add_as_it_is(quoted);
        text_ += u'.';
    }

    void add_quoted_name(const Token& token) {
        if (!is_closed(token)) {
            throw std::invalid_argument("a sheet's name has no closing quote");
        }
        if (skip(u"!")) {
            add_sheet(token.text);
        } else {
            add_as_it_is(token.text);
        }
    }

    void add_word(const Token& token) {
        std::u16string word(token.text);
        // In Excel's syntax a sheet's name may hold a dot, as in v1.final!A1.
        if (token.kind == TokenKind::sheet && rest_.size() > 1 && rest_[1].text == u"!" &&
            is_sheet_(word + std::u16string(rest_[0].text))) {
            word += take().text;
        }
        // In Q1!A1:Q2!B2, the second sheet looks like the end of a range.
        const auto name_begin = word.find_last_of(u":$") + 1;
        const auto name = word.substr(name_begin);
        if (is_next(u"!") && is_sheet_(name)) {
            skip(u"!");
            add_as_it_is(word.substr(0, name_begin));
            add_sheet(u'\'' + name + u'\'');
            return;
        }
        add_as_it_is(word);
        // As a token, a bare TRUE would be the number 1.
        if ((is_same_name(word, u"TRUE") || is_same_name(word, u"FALSE")) && !text_.ends_with(u'.' + word)) {
            text_ += u"()";
        }
    }

    // Calc writes {1;2|3;4} for Excel's {1,2;3,4}.
    void add_array() {
        std::vector<std::u16string> parts;
        while (!skip(u"}")) {
            if (!rest_.empty() && rest_.front().kind == TokenKind::string) {
                parts.push_back(respelled_string(take().text));
                if (!is_one_string(parts.back())) {
                    throw std::invalid_argument("a string in an array is too long, or holds a control character");
                }
            } else if (rest_.empty() || std::ranges::any_of(rest_.front().text, is_control_character) ||
                       rest_.front().text.find_first_of(u"#'[") != std::u16string_view::npos) {
                throw std::invalid_argument("an array in braces holds numbers and strings, and ends with }");
            } else {
                parts.emplace_back(take().text);
            }
        }
        if (std::ranges::find(parts, u",") != parts.end()) {
            std::ranges::replace(parts, std::u16string(u";"), std::u16string(u"|"));
            std::ranges::replace(parts, std::u16string(u","), std::u16string(u";"));
        }
        text_ += u'{';
        for (const auto& part : parts) {
            text_ += part;
        }
        text_ += u'}';
    }

    void add_sign(std::u16string_view sign) {
        // The parser's tokens can't hold an error.
        if (sign == u"#N/A") {
            text_ += u"NA()";
            return;
        }
        if (sign.starts_with(u'[') || sign.starts_with(u'#')) {
            throw std::invalid_argument("[ and # can't be written. Refer to cells of this workbook, as Sheet1.A1:B2");
        }
        if (is_control_character(sign.front())) {
            throw std::invalid_argument("it holds a control character outside any string");
        }
        if (sign == u")" && depth_-- == 0) {
            throw std::invalid_argument("it has a closing bracket too many");
        }
        depth_ += sign == u"(" ? 1 : 0;
        text_ += sign == u"," ? u";" : sign;
    }

    std::span<const Token> rest_;
    const std::function<bool(std::u16string_view)>& is_sheet_;
    std::u16string text_;
    std::int64_t depth_ = 0;
    bool names_other_file_ = false;
};

} // namespace

SpelledFormula spell_for_calc(std::u16string_view formula, const std::function<bool(std::u16string_view)>& is_sheet) {
    auto tokens = tokens_of(formula);
    if (!tokens.empty() && tokens.front().kind == TokenKind::space) {
        tokens.erase(tokens.begin());
    }
    if (without_spaces(formula).starts_with(u"{=")) {
        throw std::invalid_argument("an array formula can't be written. Use SUMPRODUCT, or a Python formula");
    }
    return Speller(tokens, is_sheet).spell();
}

} // namespace pyforcalc::formula
