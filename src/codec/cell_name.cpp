#include "codec/cell_name.hpp"

#include <charconv>

namespace pyforcalc::codec {

std::string column_letters(std::int32_t column) {
    std::string letters;
    for (; column >= 0; column = column / 26 - 1) {
        letters.insert(letters.begin(), static_cast<char>('A' + column % 26));
    }
    return letters;
}

std::optional<CellName> CellName::parse(std::string_view text) {
    const auto dot = text.rfind('.');
    if (dot == std::string_view::npos) {
        return std::nullopt;
    }
    const auto cell = text.substr(dot + 1);
    const auto letters = cell.substr(0, cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    const auto digits = cell.substr(letters.size());
    std::int32_t row = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), row);
    if (letters.empty() || letters.size() > 3 || row < 1 || digits != std::to_string(row)) {
        return std::nullopt;
    }
    std::int32_t column = 0;
    for (const char letter : letters) {
        column = column * 26 + (letter - 'A' + 1);
    }
    return CellName{.sheet = std::string(text.substr(0, dot)), .row = row - 1, .column = column - 1};
}

} // namespace pyforcalc::codec
