#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace pyforcalc::codec {

enum class CellError : std::uint8_t { null = 1, div0, value, ref, name, num, na };

enum class CellType : std::uint8_t { blank, error, text, number, logical, date, time, duration };

// A view: `text` belongs to whatever the cell was read from.
struct Cell {
    CellType type = CellType::blank;
    CellError error = CellError::na;
    double number = 0; // for every type from `number` on; days for the last three
    std::u16string_view text{};

    static Cell of_error(CellError error) { return {.type = CellType::error, .error = error}; }
    static Cell of_text(std::u16string_view text) { return {.type = CellType::text, .text = text}; }
    static Cell of_number(double number, CellType type = CellType::number) { return {.type = type, .number = number}; }

    [[nodiscard]] bool is_numeric() const { return type >= CellType::number; }

    // Numbers compare bit for bit, so a NaN equals itself and 0 differs from -0.
    friend bool operator==(const Cell& left, const Cell& right) {
        return left.type == right.type && left.error == right.error && left.text == right.text &&
               std::bit_cast<std::uint64_t>(left.number) == std::bit_cast<std::uint64_t>(right.number);
    }
};

// "#DIV/0!"
std::string_view error_name(CellError error);

} // namespace pyforcalc::codec
