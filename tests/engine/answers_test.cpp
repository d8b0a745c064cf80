#include "engine/answers.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::engine {
namespace {

OutcomePtr number_with_output(double number, std::size_t output_bytes = 0) {
    return std::make_shared<const kernel::Outcome>(codec::Grid::of_one(codec::Cell::of_number(number)),
                                                   std::string(output_bytes, 'x'));
}

TEST(Answers, KeepTheLatestOfEachCall) {
    Answers answers;
    answers.record(1, {.low = 10}, number_with_output(1, 500), false);
    const auto latest = answers.record(1, {.low = 10}, number_with_output(2), true);
    EXPECT_EQ(answers.of_call({.low = 10})->latest, latest);
    EXPECT_EQ(answers.of_call({.low = 11}), nullptr);
    EXPECT_EQ(answers.bytes(), latest->bytes());
    EXPECT_EQ(answers.fresh().size(), 1U);
}

TEST(Answers, RememberThatACallHasVaried) {
    Answers answers;
    for (const double number : {1, 2}) {
        answers.record(1, {}, number_with_output(number), false);
    }
    EXPECT_TRUE(answers.of_call({})->varied_in_round);
    EXPECT_TRUE(answers.of_code(1).has_varied);
    answers.end_round();
    answers.record(1, {}, number_with_output(2), false);
    EXPECT_FALSE(answers.of_call({})->varied_in_round);
    EXPECT_TRUE(answers.of_call({})->has_varied);
}

TEST(Answers, KeepFewLargeOnesThatNoCellHolds) {
    Answers answers(16'000'000);
    const auto held = answers.record(1, {.low = 100}, number_with_output(0, 400'000), true);
    for (std::uint64_t key = 0; key < 20; ++key) {
        answers.record(1, {.low = key}, number_with_output(0, 400'000), true);
        answers.end_round();
    }
    EXPECT_LT(answers.bytes(), 2'000'000U);
    EXPECT_NE(answers.of_call({.low = 19}), nullptr);
    EXPECT_NE(answers.of_call(held->key), nullptr);
}

TEST(Answers, ForgetTheOldestToStayWithinTheirLimitAndSaySo) {
    Answers answers(10'000);
    answers.note_not_plain(1);
    for (std::uint64_t key = 0; key < 100; ++key) {
        answers.record(1, {.low = key}, number_with_output(0), false);
        EXPECT_LE(answers.bytes(), 10'000U);
        EXPECT_NE(answers.of_call({.low = key}), nullptr);
    }
    EXPECT_EQ(answers.of_call({.low = 0}), nullptr);
    EXPECT_TRUE(answers.of_code(1).has_lost_answers);
    answers.record(2, {.low = 200}, number_with_output(0, 50'000), false);
    EXPECT_NE(answers.of_call({.low = 200}), nullptr);
}

} // namespace
} // namespace pyforcalc::engine
