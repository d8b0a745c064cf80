#include "contract/contract.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::contract {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

int halve(int number) try {
    PYFORCALC_REQUIRES(number >= 0);
    if (number == 10) {
        throw std::domain_error("declared");
    }
    if (number == 12) {
        throw std::length_error("a surprise");
    }
    const int half = number / 2;
    PYFORCALC_ENSURES(half * 2 == number);
    PYFORCALC_INVARIANT(half != 7);
    return half;
}
PYFORCALC_THROWS(std::domain_error)

auto violates(const char* text) {
    return ThrowsMessage<Violation>(AllOf(HasSubstr(text), HasSubstr("halve"), HasSubstr("contract_test.cpp:")));
}

TEST(Contract, KeptContractsChangeNothing) {
    EXPECT_EQ(halve(8), 4);
    EXPECT_THROW(halve(10), std::domain_error);
}

TEST(Contract, AViolationNamesFunctionConditionAndPlace) {
    EXPECT_THAT([] { halve(-2); }, violates("precondition `number >= 0`"));
    EXPECT_THAT([] { halve(3); }, violates("postcondition `half * 2 == number`"));
    EXPECT_THAT([] { halve(14); }, violates("invariant `half != 7`"));
    EXPECT_THAT([] { halve(12); }, violates("throws(std::domain_error), but threw: a surprise"));
}

} // namespace
} // namespace pyforcalc::contract
