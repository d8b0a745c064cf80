#include "kernel/breaker.hpp"

#include <gmock/gmock.h>

namespace pyforcalc::kernel {
namespace {

constexpr Seconds minute(60);

// The time that 1,000 cells which all hang take.
template <typename CodeOf>
double seconds_lost(Breaker& breaker, CodeOf code_of) {
    double lost = 0;
    for (Breaker::Code cell = 0; cell < 1000; ++cell) {
        if (!breaker.objection_to(code_of(cell))) {
            const auto allowed = breaker.time_allowed(minute);
            lost += allowed.count();
            breaker.note_fault(code_of(cell), allowed / minute, "Timed out");
        }
    }
    return lost;
}

TEST(Breaker, OneBadCodeLeavesOtherCodeAlone) {
    Breaker breaker;
    EXPECT_EQ(seconds_lost(breaker, [](auto) { return Breaker::Code{7}; }), 129);
    EXPECT_THAT(breaker.objection_to(7), testing::Optional(testing::EndsWith("The last fault was: Timed out")));
    EXPECT_FALSE(breaker.objection_to(8));
}

TEST(Breaker, ManyBadCodesLeaveProvenCodeAlone) {
    Breaker breaker;
    breaker.note_answer(5000);
    EXPECT_LE(seconds_lost(breaker, std::identity{}), 183);
    EXPECT_FALSE(breaker.objection_to(5000));
    EXPECT_TRUE(breaker.objection_to(5001));
}

TEST(Breaker, ProvenCodeThatNowHangsIsBoundedToo) {
    Breaker breaker;
    for (Breaker::Code code = 0; code < 1000; ++code) {
        breaker.note_answer(code);
    }
    EXPECT_LE(seconds_lost(breaker, std::identity{}), 243);
}

TEST(Breaker, ScatteredQuickCrashesStopNothing) {
    Breaker breaker;
    for (int row = 0; row < 100; ++row) {
        breaker.note_fault(1, 0.001, "crashed");
        ASSERT_FALSE(breaker.objection_to(1));
        breaker.note_answer(1);
    }
    EXPECT_EQ(breaker.time_allowed(minute), minute);
}

TEST(Breaker, ANewRecalculationGetsAFreshTry) {
    Breaker breaker;
    seconds_lost(breaker, std::identity{});
    breaker.note_failed_start("no Python");
    breaker.forgive();
    EXPECT_FALSE(breaker.objection_to(0));
    EXPECT_EQ(breaker.time_allowed(minute), minute);
}

} // namespace
} // namespace pyforcalc::kernel
