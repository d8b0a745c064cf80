#pragma once

// Size and index arithmetic. These are templates so that tests/proofs can run them on symbolic numbers.

#include <limits>

namespace pyforcalc::codec {

// The proofs hold for this width alone.
template <typename Size>
concept Unsigned64 = std::numeric_limits<Size>::digits == 64;

template <Unsigned64 Size>
constexpr Size padding_after(Size size) {
    return (8 - size % 8) % 8;
}

// Whether `count` items of `size` bytes fit, even if their product would overflow.
template <Unsigned64 Size>
constexpr bool items_fit(Size count, Size size, Size available) {
    return count <= available / size;
}

template <Unsigned64 Size>
constexpr Size cells_in(Size rows, Size columns) {
    return rows * columns;
}

template <Unsigned64 Size>
constexpr Size flat_index(Size row, Size column, Size columns) {
    return row * columns + column;
}

template <Unsigned64 Size>
constexpr Size column_of(Size index, Size columns) {
    return index % columns;
}

} // namespace pyforcalc::codec
