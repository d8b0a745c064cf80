#include "office/place_text.hpp"

#include "office/strings.hpp"

#include <array>

namespace pyforcalc::calc {
namespace {

// With two invisible characters, which nobody types.
constexpr std::u16string_view place_start = u"\u2063\u2063at ";

} // namespace

OUString Place::text() const {
    auto text = from_utf16(place_start);
    for (const auto number : {block.first.sheet, block.first.row, block.first.column, block.rows, block.columns}) {
        text += OUString::number(number) + " ";
    }
    return text + from_utf16(detail);
}

std::optional<Place> Place::in(const Any& argument) {
    OUString text;
    if (!(argument >>= text) || !view_of(text).starts_with(place_start)) {
        return std::nullopt;
    }
    std::array<std::int32_t, 5> numbers{};
    auto index = static_cast<sal_Int32>(place_start.size());
    for (auto& number : numbers) {
        number = text.getToken(0, ' ', index).toInt32();
        if (index < 0) {
            return std::nullopt;
        }
    }
    const auto [sheet, row, column, rows, columns] = numbers;
    return Place{.block = {.first = {sheet, row, column}, .rows = rows, .columns = columns},
                 .detail = to_utf16(text.copy(index))};
}

} // namespace pyforcalc::calc
