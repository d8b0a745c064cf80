#pragma once

#include "codec/cell.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pyforcalc::codec {

inline constexpr std::uint64_t most_cells = 0x7FFF'FFFF;
inline constexpr std::uint64_t longest_empty_side = 1U << 20U;

// Nothing if no grid can have this shape.
std::optional<std::uint32_t> cell_count(std::uint64_t rows, std::uint64_t columns);

enum class BinaryMode : std::uint8_t { automatic, always, never };

struct WirePolicy {
    BinaryMode mode = BinaryMode::automatic;
    std::uint64_t threshold = 64;

    bool operator==(const WirePolicy&) const = default;
};

struct EncodingChoice {
    bool binary;
    std::string_view reason;
};

EncodingChoice choose_encoding(std::uint64_t cells, WirePolicy policy);

enum class Kind : std::uint8_t { none, integer, real, logical, date, datetime, time, duration, mixed, text };

// Whole and within ±2^53, where every integer is exact.
inline bool is_whole(double number) {
    constexpr double exact_limit = 9007199254740992.0;
    return std::fabs(number) <= exact_limit && static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

// What a column's numeric cells have in common.
class ColumnSurvey {
public:
    void note(CellType type, double number) {
        seen_ |= bit(type);
        fractional_ |= is_whole(number) ? 0U : bit(type);
    }

    [[nodiscard]] Kind column_kind() const;
    // The kind of this column's cells of one type.
    [[nodiscard]] Kind cell_kind(CellType type) const;

private:
    static unsigned bit(CellType type) { return 1U << static_cast<unsigned>(type); }

    unsigned seen_ = 0;
    unsigned fractional_ = 0;
};

CellType type_of(Kind kind);

} // namespace pyforcalc::codec
