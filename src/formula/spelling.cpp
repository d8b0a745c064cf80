#include "formula/spelling.hpp"

#include "formula/formula_text.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace pyforcalc::formula {
namespace {

bool is_in_word(char16_t letter) {
    return (letter >= u'a' && letter <= u'z') || (letter >= u'A' && letter <= u'Z') ||
           (letter >= u'0' && letter <= u'9') || letter == u'.' || letter == u'_' || letter > 127;
}

bool is_word(std::u16string_view text, std::u16string_view lower_case) {
    return std::ranges::equal(text, lower_case,
                              [](char16_t found, char16_t wanted) { return (found | u' ') == wanted; });
}

class Speller {
public:
    Speller(std::u16string_view formula, const std::function<bool(std::u16string_view)>& is_sheet)
        : rest_(formula), is_sheet_(is_sheet) {}

    SpelledFormula spell() && {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(u" \t\r\n"), rest_.size()));
        if (rest_.starts_with(u"{=")) {
            throw std::invalid_argument("an array formula can't be written. Use SUMPRODUCT, or a Python formula");
        }
        skip(u"=");
        while (!rest_.empty()) {
            step();
        }
        if (depth_ > 0) {
            throw std::invalid_argument("a closing bracket is missing");
        }
        return {.text = u'=' + text_, .names_other_file = names_other_file_};
    }

private:
    bool skip(std::u16string_view start) {
        const bool is_there = rest_.starts_with(start);
        rest_.remove_prefix(is_there ? start.size() : 0);
        return is_there;
    }

    std::u16string_view take(std::size_t count) {
        const auto taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void step() {
        if (rest_.starts_with(u'"')) {
            const auto literal = next_string();
            text_ += is_one_string(literal) ? literal : u'(' + literal + u')';
        } else if (rest_.starts_with(u'\'')) {
            add_quoted_name();
        } else if (rest_.starts_with(u'{')) {
            add_array();
        } else if (is_in_word(rest_.front())) {
            add_word();
        } else if (skip(u"#N/A")) {
            // The parser's tokens can't hold an error.
            text_ += u"NA()";
        } else {
            add_sign(take(1).front());
        }
    }

    static bool is_one_string(std::u16string_view literal) {
        std::u16string value;
        return take_string(literal, value) && literal.empty();
    }

    std::u16string next_string() {
        std::u16string value;
        if (!take_string(rest_, value)) {
            throw std::invalid_argument("a string has no closing quote. Inside a string, write a quote as \"\"");
        }
        return literal_for(value);
    }

    void add_sheet(std::u16string_view quoted) {
        text_.append(text_.ends_with(u'$') ? u"" : u"$").append(quoted).append(u".");
    }

    void add_quoted_name() {
        std::size_t end = 0;
        while (rest_.substr(end).starts_with(u'\'')) {
            end = rest_.find(u'\'', end + 1) + 1;
            if (end == 0) {
                throw std::invalid_argument("a sheet's name has no closing quote");
            }
        }
        const auto name = take(end);
        if (name.find(u'\0') != std::u16string_view::npos) {
            throw std::invalid_argument("a sheet's name holds a control character");
        }
        if (skip(u"!")) {
            add_sheet(name);
        } else if (skip(u"#")) {
            names_other_file_ = true;
            text_.append(name).append(u"#");
        } else {
            text_ += name;
        }
    }

    void add_word() {
        const auto word = take(std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
        if (rest_.starts_with(u'!') && is_sheet_(word)) {
            skip(u"!");
            add_sheet(u'\'' + std::u16string(word) + u'\'');
            return;
        }
        text_ += word;
        // As a token, a bare TRUE would be the number 1.
        const auto next = rest_.substr(std::min(rest_.find_first_not_of(u' '), rest_.size()));
        if ((is_word(word, u"true") || is_word(word, u"false")) && !next.starts_with(u'(')) {
            text_ += u"()";
        }
    }

    // Calc writes {1;2|3;4} for Excel's {1,2;3,4}.
    void add_array() {
        std::vector<std::u16string> parts;
        while (!skip(u"}")) {
            if (rest_.empty() || rest_.front() < u' ' || rest_.find_first_of(u"#'") == 0) {
                throw std::invalid_argument("an array in braces holds numbers and strings, and ends with }");
            }
            parts.emplace_back(rest_.starts_with(u'"') ? next_string() : std::u16string(take(1)));
            if (parts.back().size() > 1 && !is_one_string(parts.back())) {
                throw std::invalid_argument("a string in an array is too long, or holds a control character");
            }
        }
        if (std::ranges::find(parts, u",") != parts.end()) {
            std::ranges::replace(parts, std::u16string(u";"), std::u16string(u"|"));
            std::ranges::replace(parts, std::u16string(u","), std::u16string(u";"));
        }
        for (const auto& part : parts) {
            text_ += part;
        }
        text_ += u'}';
    }

    void add_sign(char16_t sign) {
        if (sign == u'[' || sign == u'#') {
            throw std::invalid_argument("[ and # can't be written. Refer to cells of this workbook, as Sheet1.A1:B2");
        }
        if (sign < u' ' && sign != u'\n' && sign != u'\r' && sign != u'\t') {
            throw std::invalid_argument("it holds a control character outside any string");
        }
        if (sign == u')' && depth_-- == 0) {
            throw std::invalid_argument("it has a closing bracket too many");
        }
        depth_ += sign == u'(' ? 1 : 0;
        text_ += sign == u',' ? u';' : sign;
    }

    std::u16string_view rest_;
    const std::function<bool(std::u16string_view)>& is_sheet_;
    std::u16string text_;
    std::int64_t depth_ = 0;
    bool names_other_file_ = false;
};

} // namespace

SpelledFormula spell_for_calc(std::u16string_view formula, const std::function<bool(std::u16string_view)>& is_sheet) {
    return Speller(formula, is_sheet).spell();
}

} // namespace pyforcalc::formula
