#include "environment/command_words.hpp"

namespace pyforcalc::environment {

std::optional<std::vector<std::string>> split_command(std::string_view text) {
    const auto is_among = [](char letter, std::string_view set) { return set.find(letter) != std::string_view::npos; };
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (quote == 0 && is_among(letter, " \t\r\n")) {
            is_in_word = false;
            continue;
        }
        if (!is_in_word) {
            words.emplace_back();
            is_in_word = true;
        }
        if (letter == '\\' && index + 1 < text.size() &&
            (quote == 0 || (quote == '"' && is_among(text[index + 1], "\"\\$`")))) {
            words.back() += text[++index];
        } else if (quote == 0 && is_among(letter, "\"'")) {
            quote = letter;
        } else if (quote != 0 && letter == quote) {
            quote = 0;
        } else {
            words.back() += letter;
        }
    }
    return quote == 0 ? std::optional(std::move(words)) : std::nullopt;
}

} // namespace pyforcalc::environment
