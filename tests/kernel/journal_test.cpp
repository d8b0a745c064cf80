#include "kernel/journal.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::kernel {
namespace {

AnsweredCall answered(CodeId code, std::uint64_t key, codec::Result result, std::size_t output_bytes = 0) {
    return {.code = code,
            .key = {.low = key},
            .outcome = std::make_shared<const Outcome>(
                Outcome{.result = std::move(result), .output = std::string(output_bytes, 'x')})};
}

codec::Result one_number(double number) {
    return codec::Grid::of_one(codec::Cell::of_number(number));
}

TEST(Journal, KeepsTheLatestOutcomeOfEachCall) {
    Journal journal;
    const auto latest = answered(1, 10, one_number(2));
    journal.record(answered(1, 10, one_number(1), 500));
    journal.record(latest);
    ASSERT_NE(journal.find(latest.key), nullptr);
    EXPECT_EQ(journal.find(latest.key)->call.outcome, latest.outcome);
    EXPECT_EQ(journal.find({.low = 11}), nullptr);
    EXPECT_EQ(journal.bytes(), weight_of(*latest.outcome));
}

TEST(Journal, ACallDivergesForTheRoundInWhichItGaveTwoResults) {
    Journal journal;
    const auto diverges_after = [&](double number) {
        journal.record(answered(1, 10, one_number(number)));
        return journal.find({.low = 10})->diverges;
    };
    EXPECT_FALSE(diverges_after(1));
    EXPECT_FALSE(diverges_after(1));
    EXPECT_TRUE(diverges_after(2));
    EXPECT_TRUE(diverges_after(2));
    EXPECT_TRUE(journal.is_from_this_round(*journal.find({.low = 10})));
    journal.end_round();
    EXPECT_FALSE(journal.is_from_this_round(*journal.find({.low = 10})));
    EXPECT_FALSE(diverges_after(3));
}

TEST(Journal, FindsTheLatestFailureOfSomeCode) {
    Journal journal;
    journal.record(answered(1, 10, codec::Failure{.message = "first"}));
    journal.record(answered(1, 11, codec::Failure{.message = "second"}));
    journal.record(answered(1, 12, one_number(1)));
    EXPECT_EQ(journal.latest_failure(1)->message, "second");
    EXPECT_EQ(journal.latest_failure(2), nullptr);
    journal.record(answered(1, 11, one_number(1)));
    EXPECT_EQ(journal.latest_failure(1)->message, "first");
}

TEST(Journal, OneCellCalculatedManyTimesKeepsFewLargeOutcomes) {
    Journal journal;
    for (std::uint64_t key = 0; key < 20; ++key) {
        journal.record(answered(1, key, one_number(1), megabyte));
        journal.end_round();
    }
    EXPECT_LT(journal.bytes(), 5 * megabyte);
    EXPECT_NE(journal.find({.low = 19}), nullptr);
}

TEST(Journal, ManyCellsOfTheSameCodeKeepAnOutcomeEach) {
    Journal journal;
    for (std::uint64_t key = 0; key < 20; ++key) {
        journal.record(answered(1, key, one_number(1), megabyte));
    }
    EXPECT_NE(journal.find({.low = 0}), nullptr);
}

TEST(Journal, ForgetsTheOldestToStayWithinItsLimitButNeverTheNewest) {
    constexpr std::size_t limit = 10'000;
    Journal journal(limit);
    for (std::uint64_t key = 0; key < 100; ++key) {
        journal.record(answered(key % 7, key, one_number(1), 1000));
        EXPECT_LE(journal.bytes(), limit);
        EXPECT_NE(journal.find({.low = key}), nullptr);
    }
    EXPECT_EQ(journal.find({.low = 0}), nullptr);
    const auto huge = answered(1, 100, one_number(1), 2 * limit);
    journal.record(huge);
    EXPECT_NE(journal.find(huge.key), nullptr);
    EXPECT_EQ(journal.bytes(), weight_of(*huge.outcome));
}

} // namespace
} // namespace pyforcalc::kernel
