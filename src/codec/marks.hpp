#pragma once

// How blanks and errors sit in a float64 buffer: as quiet NaNs with payloads of their own.

#include "codec/cell.hpp"

#include <bit>
#include <cstdint>

namespace pyforcalc::codec {

inline constexpr std::uint64_t plain_nan_bits = 0x7FF8'0000'0000'0000;
inline constexpr std::uint64_t blank_bits = 0x7FF8'B1A0'0000'0000;
inline constexpr std::uint64_t error_base_bits = 0x7FF8'E440'0000'0000;

inline double plain_nan() {
    return std::bit_cast<double>(plain_nan_bits);
}

inline double blank_mark() {
    return std::bit_cast<double>(blank_bits);
}

inline double error_mark(CellError error) {
    return std::bit_cast<double>(error_base_bits + static_cast<std::uint64_t>(error));
}

// A blank, an error or the plain NaN. The sign is ignored, because negating a column flips it.
inline Cell cell_of_nan(double nan) {
    const auto bits = std::bit_cast<std::uint64_t>(nan) & ~(std::uint64_t{1} << 63U);
    if (bits == blank_bits) {
        return {};
    }
    if (bits > error_base_bits && bits <= error_base_bits + static_cast<std::uint64_t>(CellError::na)) {
        return Cell::of_error(static_cast<CellError>(bits - error_base_bits));
    }
    return Cell::of_number(plain_nan());
}

} // namespace pyforcalc::codec
