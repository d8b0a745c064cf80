#pragma once

#include "codec/cell.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::engine {

// Calc's numbers for the errors, in the order of codec::CellError.
inline constexpr std::array<std::int32_t, 7> calc_error_codes{521, 532, 519, 524, 525, 503, 32767};

// What Calc shows when a range that holds an error is a plain argument.
inline constexpr std::int32_t parameter_list_error = 504;

inline constexpr std::int32_t circular_reference_error = 522;

// A character, a bracket or an operator is missing or out of place.
inline bool is_syntax_error(std::int32_t code) {
    return code == 501 || (code >= 507 && code <= 512);
}

inline std::int32_t calc_code_of(codec::CellError error) {
    return calc_error_codes.at(static_cast<std::size_t>(error) - 1);
}

// Calc's own errors (Err:5xx) count as #VALUE!.
inline codec::CellError error_of_calc_code(std::int32_t code) {
    const auto* found = std::ranges::find(calc_error_codes, code);
    return found == calc_error_codes.end() ? codec::CellError::value
                                           : static_cast<codec::CellError>(found - calc_error_codes.begin() + 1);
}

} // namespace pyforcalc::engine
