#include "generated/planted/faults.hpp"

#include "codec/detectors.hpp"
#include "contract/contract.hpp"

#include <cmath>

namespace pyforcalc::planted {

unsigned sound(unsigned number) try {
    PYFORCALC_REQUIRES(number != 2);
    if (number == 1) {
        throw std::domain_error("declared");
    }
    return number;
}
PYFORCALC_THROWS(std::domain_error)

void breaks_postcondition(const std::vector<std::uint8_t>& items) {
    PYFORCALC_ENSURES(items.size() < 2);
}

void misuses_inner(unsigned number) {
    PYFORCALC_REQUIRES(number != 1);
    sound(number);
}

void throws_undeclared(bool flag) try {
    if (flag) {
        throw std::length_error("a surprise");
    }
}
PYFORCALC_THROWS(std::domain_error)

void throws_without_declaring(bool flag) {
    PYFORCALC_REQUIRES(flag);
    throw std::length_error("a surprise");
}

void never_admits(unsigned number) {
    PYFORCALC_REQUIRES(number * 2 == 1);
}

void always_refuses(unsigned number) try { codec::refuse("nothing", number); }
PYFORCALC_THROWS(codec::WireError)

void fails_on_nan(double number) {
    PYFORCALC_ENSURES(!std::isnan(number));
}

void fails_on_negative_zero(double number) {
    PYFORCALC_ENSURES(number != 0 || !std::signbit(number));
}

void fails_on_subnormal(double number) {
    PYFORCALC_ENSURES(std::fpclassify(number) != FP_SUBNORMAL);
}

void fails_on_infinity(double number) {
    PYFORCALC_ENSURES(!std::isinf(number));
}

void fails_on_valid_frame(codec::ByteView bytes) {
    PYFORCALC_INVARIANT(!codec::is_dataframe(bytes));
}

} // namespace pyforcalc::planted
