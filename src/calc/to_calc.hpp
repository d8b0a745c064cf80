#pragma once

#include "calc/uno.hpp"
#include "codec/messages.hpp"

namespace pyforcalc::calc {

// What a function returns so that Calc shows the result.
Any to_calc(const codec::Result& result);
Any to_calc(codec::CellError error) noexcept;

} // namespace pyforcalc::calc
