#include "chat/tools/array_use.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <rtl/character.hxx>

namespace pyforcalc::chat {
namespace {

constexpr std::string_view computing_on_arrays = " SUMPRODUCT MMULT LOOKUP XLOOKUP XMATCH FILTER SORT SORTBY UNIQUE "
                                                 "SUMX2MY2 SUMX2PY2 SUMXMY2 CORREL SLOPE INTERCEPT RSQ ";
constexpr std::string_view taking_one_value =
    " ABS DAY EXP IF IFERROR INT ISBLANK ISERROR ISNA ISNUMBER ISTEXT LEFT LEN LN LOG LOG10 LOWER MID MOD MONTH NOT "
    "POWER RIGHT ROUND SEARCH SQRT SUBSTITUTE TEXT TRIM UPPER VALUE WEEKDAY YEAR ";
constexpr std::string_view giving_an_array =
    " FILTER FREQUENCY LINEST MINVERSE MMULT SEQUENCE SORT SORTBY TRANSPOSE UNIQUE ";
constexpr std::string_view operator_signs = "+-*/^&=<>";

bool lists_name(std::string_view list, const std::string& name) {
    return list.find(" " + name + " ") != std::string_view::npos;
}

// Names and references in upper case, and single signs. Whatever stands in quotes is left out.
std::vector<std::string> formula_words(std::string_view formula) {
    constexpr std::string_view other_signs = "(),;";
    std::vector<std::string> words(1);
    char quote = 0;
    for (const char letter : formula.substr(formula.starts_with('=') ? 1 : 0)) {
        if (quote != 0) {
            quote = letter == quote ? '\0' : quote;
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else if (operator_signs.find(letter) != std::string_view::npos ||
                   other_signs.find(letter) != std::string_view::npos) {
            words.insert(words.end(), {std::string(1, letter), std::string()});
        } else if (letter != ' ' && letter != '\n') {
            words.back() += static_cast<char>(rtl::toAsciiUpperCase(static_cast<unsigned char>(letter)));
        }
    }
    return words;
}

} // namespace

bool seems_to_need_array(std::string_view formula) {
    // Words and signs alternate, so a word's neighbours are signs.
    const auto words = formula_words(formula);
    const auto is_operator = [&](std::size_t index) {
        return index < words.size() && operator_signs.find(words[index]) != std::string_view::npos;
    };
    std::vector<std::string> open_calls;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const auto& word = words[index];
        if (word == "(") {
            open_calls.push_back(words[index - 1]);
        } else if (word == ")" && !open_calls.empty()) {
            open_calls.pop_back();
        } else if (word.find(':') != std::string::npos && !word.ends_with(":INDEX")) {
            const bool is_one_value = open_calls.empty() || lists_name(taking_one_value, open_calls.back()) ||
                                      (index > 0 && is_operator(index - 1)) || is_operator(index + 1);
            const auto forces_array = [](const auto& name) { return lists_name(computing_on_arrays, name); };
            if (is_one_value && std::ranges::none_of(open_calls, forces_array)) {
                return true;
            }
        }
    }
    return lists_name(giving_an_array, words.front());
}

} // namespace pyforcalc::chat
