#include "code_file/title.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"

#include <charconv>

namespace pyforcalc::code_file {
namespace {

constexpr std::string_view script_title = "Initialization script";

// Jupytext splits a title at its spaces, and takes a word that starts with a dot for an attribute.
bool needs_percent(std::string_view name, std::size_t index) {
    const char letter = name[index];
    const bool starts_word = index == 0 || name[index - 1] == ' ';
    // The two bytes of a control character from U+0080 on, or of a space that doesn't break.
    const auto starts_control = [&](std::size_t at) {
        return at < name.size() - 1 && name[at] == '\xC2' && static_cast<unsigned char>(name[at + 1]) <= 0xA0;
    };
    return static_cast<unsigned char>(letter) < ' ' || starts_control(index) || starts_control(index - 1) ||
           std::string_view("%={[\x7f").find(letter) != std::string::npos || (letter == '.' && starts_word) ||
           (letter == ' ' && (starts_word || index + 1 == name.size()));
}

std::string with_percents(std::string_view name) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string text;
    for (std::size_t index = 0; index < name.size(); ++index) {
        const auto byte = static_cast<unsigned char>(name[index]);
        text += needs_percent(name, index) ? std::string{'%', digits[byte / 16], digits[byte % 16]}
                                           : std::string{name[index]};
    }
    return text;
}

std::string without_percents(std::string_view text) {
    std::string name;
    while (!text.empty()) {
        std::uint8_t byte = 0;
        const bool is_code = text.starts_with('%') && text.size() > 2 &&
                             std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
        name += is_code ? static_cast<char>(byte) : text.front();
        text.remove_prefix(is_code ? 3 : 1);
    }
    return name;
}

std::string cells_of(const Place& place) {
    const auto column = codec::column_letters(place.column);
    return column + std::to_string(place.row + 1) +
           (place.rows > 1 ? ':' + column + std::to_string(place.row + place.rows) : "");
}

} // namespace

std::string title_of(const std::optional<Place>& place) {
    return place ? with_percents(codec::utf8_of(place->sheet)) + '.' + cells_of(*place) : std::string(script_title);
}

std::optional<Place> place_titled(std::string_view title) {
    constexpr std::int32_t most_rows = 1 << 24;
    constexpr std::int32_t most_columns = 1 << 14;
    if (title == script_title) {
        return std::nullopt;
    }
    const auto dot = title.rfind('.');
    const std::string cells(title.substr(dot + 1));
    const auto colon = cells.find(':');
    const auto first = codec::CellName::parse("S." + cells.substr(0, colon));
    const auto last = colon == std::string::npos ? first : codec::CellName::parse("S." + cells.substr(colon + 1));
    if (dot == std::string::npos || !first || !last || first->row < 0 || last->row >= most_rows ||
        first->column >= most_columns) {
        throw BadCodeFile(R"("# %%" must be followed by a cell, as in "# %% Sheet1.B2". If the line is part of the )"
                          R"(code, start it with "#\ %%")");
    }
    if (last->column != first->column || last->row < first->row) {
        throw BadCodeFile(cells + " isn't one column from top to bottom");
    }
    return Place{.sheet = codec::utf16_of(without_percents(title.substr(0, dot))),
                 .row = first->row,
                 .column = first->column,
                 .rows = last->row - first->row + 1};
}

std::string name_of(const std::optional<Place>& place) {
    if (!place) {
        return "the script";
    }
    return (place->call > 0 ? "call " + std::to_string(place->call + 1) + " in " : "") + codec::utf8_of(place->sheet) +
           '.' + cells_of(*place);
}

} // namespace pyforcalc::code_file
