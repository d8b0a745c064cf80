#include "formula/address_text.hpp"

#include <algorithm>

namespace pyforcalc::formula {
namespace {

// Past any sheet's edge, and far from overflow.
constexpr std::int32_t beyond_any_sheet = 50'000'000;

std::string_view trimmed_address(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::optional<std::int32_t> take_column(std::string_view& text) {
    std::optional<std::int32_t> number;
    for (; !text.empty() && (text[0] | ' ') >= 'a' && (text[0] | ' ') <= 'z'; text.remove_prefix(1)) {
        number = std::min((number.value_or(-1) + 1) * 26 + ((text[0] | ' ') - 'a'), beyond_any_sheet);
    }
    return number;
}

std::optional<std::int32_t> take_row(std::string_view& text) {
    std::optional<std::int32_t> number;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1)) {
        number = std::min((number.value_or(-1) + 1) * 10 + (text[0] - '0') - 1, beyond_any_sheet);
    }
    return number;
}

std::optional<AddressCorner> parse_corner(std::string_view text) {
    AddressCorner corner{};
    if (const auto separator = text.find_last_of(".!"); separator != std::string_view::npos) {
        corner.sheet = trimmed_address(text.substr(0, separator));
        text.remove_prefix(separator + 1);
    }
    text = trimmed_address(text);
    text.remove_prefix(text.starts_with('$') ? 1 : 0);
    corner.column = take_column(text);
    text.remove_prefix(corner.column && text.size() > 1 && text.starts_with('$') ? 1 : 0);
    corner.row = take_row(text);
    const bool is_whole = text.empty() && (corner.row || corner.column) && corner.row != -1;
    return is_whole ? std::optional(corner) : std::nullopt;
}

} // namespace

std::optional<AddressText> AddressText::parse(std::string_view text) {
    // No sheet's name holds a colon.
    const auto colon = text.find(':');
    const auto first = parse_corner(text.substr(0, colon));
    const auto last = colon == std::string_view::npos ? first : parse_corner(text.substr(colon + 1));
    if (!first || !last) {
        return std::nullopt;
    }
    // A cell can lead to anything: "A2:C" runs to the last row.
    const bool starts_at_cell = first->row && first->column;
    const bool are_alike =
        first->row.has_value() == last->row.has_value() && first->column.has_value() == last->column.has_value();
    if (!starts_at_cell && (colon == std::string_view::npos || !are_alike)) {
        return std::nullopt;
    }
    return AddressText{.first = *first, .last = *last};
}

std::string_view bare_address(std::string_view text) {
    text = trimmed_address(text);
    return trimmed_address(text.substr(text.starts_with('=') ? 1 : 0));
}

std::string unquoted_sheet(std::string_view written) {
    written.remove_prefix(written.starts_with('$') ? 1 : 0);
    if (written.size() < 2 || written.front() != written.back() ||
        (written.front() != '\'' && written.front() != '"')) {
        return std::string(written);
    }
    std::string name;
    for (std::size_t index = 1; index + 1 < written.size(); ++index) {
        name += written[index];
        index += written[index] == written.front() && written[index + 1] == written.front() ? 1 : 0;
    }
    return name;
}

} // namespace pyforcalc::formula
