#pragma once

// Faults that the harness must report, and sound functions that it must not. main.cpp says what it must find.

#include "codec/reader.hpp"

namespace pyforcalc::planted {

unsigned sound(unsigned number);
void breaks_postcondition(const std::vector<std::uint8_t>& items);
void misuses_inner(unsigned number);
void throws_undeclared(bool flag);
void throws_without_declaring(bool flag);
void never_admits(unsigned number);
void always_refuses(unsigned number);
void fails_on_nan(double number);
void fails_on_negative_zero(double number);
void fails_on_subnormal(double number);
void fails_on_infinity(double number);
void fails_on_valid_frame(codec::ByteView bytes);

} // namespace pyforcalc::planted
