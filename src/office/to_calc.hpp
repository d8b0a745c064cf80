#pragma once

#include "codec/messages.hpp"
#include "office/uno.hpp"

namespace pyforcalc::calc {

// What a function returns so that Calc shows the result.
Any to_calc(const codec::Result& result);
Any to_calc(codec::CellError error) noexcept;
Any error_to_calc(std::int32_t calc_code) noexcept;

// The result as a matrix of one type, with 0 or empty text for cells of the other. Calc puts text in its string pool
// only from a matrix of text alone, and `=`, MATCH and COUNTIF go by the pool.
Any numbers_to_calc(const codec::Result& result);
Any texts_to_calc(const codec::Result& result);

} // namespace pyforcalc::calc
