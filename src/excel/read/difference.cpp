#include "excel/read/difference.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"
#include "kernel/handle_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace pyforcalc::excel {
namespace {

using codec::Cell;
using codec::CellType;

bool looks_empty(const Cell& cell) {
    return cell.type == CellType::blank || (cell.type == CellType::text && cell.text.empty());
}

bool values_agree(const Cell& cached, const Cell& here) {
    constexpr double tolerance = 1e-9;
    if (cached.is_numeric() && here.is_numeric()) {
        return std::abs(cached.number - here.number) <=
               tolerance * std::max(std::abs(cached.number), std::abs(here.number));
    }
    return cached == here || (looks_empty(cached) && looks_empty(here));
}

std::string value_in_words(const Cell& cell) {
    constexpr std::size_t longest_text = 60;
    if (cell.is_numeric()) {
        std::array<char, 32> digits{};
        return {digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), cell.number, std::chars_format::general, 15)
                    .ptr};
    }
    if (cell.type == CellType::error) {
        return std::string(codec::error_name(cell.error));
    }
    const bool is_object = kernel::handle_id_in(cell.text).has_value();
    std::u16string text(is_object ? kernel::handle_label_in(cell.text) : cell.text.substr(0, longest_text));
    std::ranges::replace_if(text, [](char16_t unit) { return unit < u' '; }, u' ');
    if (is_object) {
        return "the object " + codec::utf8_of(text);
    }
    return text.empty() ? "nothing" : '"' + codec::utf8_of(text) + (cell.text.size() > longest_text ? "...\"" : "\"");
}

std::string result_in_words(const codec::Grid& grid) {
    const auto shape = grid.shape();
    return shape.cells() == 1 ? value_in_words(grid.at(0))
                              : "a table of " + std::to_string(shape.rows) + " by " + std::to_string(shape.columns);
}

std::string both_values(const std::string& cached, const std::string& here) {
    return "Excel saved " + cached + ", but on opening it gave " + here;
}

} // namespace

std::optional<std::string> difference_from(const CachedResult& cached, const codec::Grid& here,
                                           const formula::Position& first,
                                           const std::function<bool(const formula::Position&)>& is_opaque) {
    if (!cached.exception.empty()) {
        return here.at(0).type == CellType::error
                   ? std::nullopt
                   : std::optional(both_values("the error " + value_in_words(Cell::of_text(cached.exception)),
                                               result_in_words(here)));
    }
    const auto shape = cached.grid.shape();
    if (shape.rows != here.shape().rows || shape.columns != here.shape().columns) {
        return both_values(result_in_words(cached.grid), result_in_words(here));
    }
    std::optional<std::string> words;
    std::size_t count = 0;
    for (std::size_t index = 0; index < shape.cells(); ++index) {
        auto at = first;
        at.row += static_cast<std::int32_t>(index / shape.columns);
        at.column += static_cast<std::int32_t>(index % shape.columns);
        if (values_agree(cached.grid.at(index), here.at(index)) || is_opaque(at) || ++count > 1) {
            continue;
        }
        const auto place =
            shape.cells() > 1 ? " in " + codec::column_letters(at.column) + std::to_string(at.row + 1) : "";
        words = both_values(value_in_words(cached.grid.at(index)) + place, value_in_words(here.at(index)));
    }
    if (words && count > 1) {
        *words += " (" + std::to_string(count) + " of its cells differ)";
    }
    return words;
}

} // namespace pyforcalc::excel
