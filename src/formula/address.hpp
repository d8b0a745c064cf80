#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::formula {

// Each part counts from 0.
struct Position {
    std::int32_t sheet = 0;
    std::int32_t row = 0;
    std::int32_t column = 0;

    auto operator<=>(const Position&) const = default;
};

struct Block {
    Position first;
    std::int32_t rows = 1;
    std::int32_t columns = 1;

    [[nodiscard]] Position last() const;
    [[nodiscard]] bool contains(const Position& position) const;
    [[nodiscard]] bool covers(const Block& inner) const;
    [[nodiscard]] bool meets(const Block& other) const;
    [[nodiscard]] std::optional<Block> overlap(const Block& other) const;
    // The parts of this block around one cell, or all of it if the cell is elsewhere.
    [[nodiscard]] std::vector<Block> without(const Position& cell) const;
    // The parts of this block that lie outside another with the same first cell.
    [[nodiscard]] std::vector<Block> beyond(const Block& inner) const;
    auto operator<=>(const Block&) const = default;
};

// A formula as the API writes it: English names and `;`, no braces.
struct Formula {
    Block block; // one cell unless it is an array formula
    std::u16string text;
    bool is_array = false;

    bool operator==(const Formula&) const = default;
};

} // namespace pyforcalc::formula
