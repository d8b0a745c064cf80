#include "engine/fake_calc.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::engine::fake {
namespace {

class InAWindow : public testing::Test {
protected:
    InAWindow() { calc.has_window = true; }

    void begin_slow_spill() {
        calc.type("A1", "3");
        calc.type("B1", R"f(=PY("slow;down(data)";A1))f");
        calc.wait(1);
        ASSERT_TRUE(calc.engine.has_waiting_cells());
    }

    Calc calc;
};

TEST_F(InAWindow, ASlowCallHoldsItUpForHalfASecondAndLandsLater) {
    begin_slow_spill();
    EXPECT_EQ(calc.read("B1:B2"), "#N/A _");
    EXPECT_LT(calc.python.now.time_since_epoch(), std::chrono::milliseconds(600));
    calc.wait(2);
    EXPECT_TRUE(calc.progress);
    calc.wait();
    EXPECT_EQ(calc.read("B1:B4"), "1 2 3 _");
    EXPECT_EQ(calc.python.runs, 1);
    EXPECT_FALSE(calc.progress);
}

TEST_F(InAWindow, ACallerThatNeedsFinalValuesWaits) {
    calc.caller_is_a_person = false;
    calc.type("B1", R"f(=PY("slow;total(data)";7))f");
    EXPECT_EQ(calc.read("B1"), "7");
    EXPECT_FALSE(calc.engine.has_waiting_cells());
}

TEST_F(InAWindow, OnlyTheLatestInputsCount) {
    begin_slow_spill();
    calc.type("A1", "2");
    calc.wait();
    EXPECT_EQ(calc.read("B1:B3"), "1 2 _");
    EXPECT_EQ(calc.python.interrupted, 1);
    EXPECT_EQ(calc.python.runs, 2);
}

TEST_F(InAWindow, DeletingTheCellInterruptsItsCall) {
    begin_slow_spill();
    calc.type("B1", "");
    calc.wait();
    EXPECT_EQ(calc.python.interrupted, 1);
    EXPECT_FALSE(calc.engine.has_waiting_cells());
}

TEST_F(InAWindow, ASpillKeepsItsSizeWhileItWaits) {
    begin_slow_spill();
    calc.wait();
    calc.type("A1", "2");
    calc.wait(3);
    EXPECT_EQ(calc.read("B1:B4"), "#N/A #N/A #N/A _");
    calc.wait();
    EXPECT_EQ(calc.read("B1:B4"), "1 2 _ _");
}

TEST_F(InAWindow, AFinishedTableIsResizedWhileAnotherCellWaits) {
    calc.type("B1", R"f(=PY("down(data)";A1))f");
    calc.type("C3", "mine");
    calc.type("C1", R"f(=PY("down(data)";A1))f");
    calc.type("D1", R"f(=PY("slow;total(data)";A1))f");
    calc.type("E1", "=SUM(B1:B9)");
    for (const auto& [count, shown] : {std::pair("2", "1 1 #N/A 3"), {"4", "1 #REF! #N/A 10"}, {"1", "1 1 #N/A 1"}}) {
        const auto runs_before = calc.python.runs;
        calc.type("A1", count);
        calc.wait(2);
        EXPECT_EQ(calc.read("B1:E1"), shown);
        calc.wait();
        EXPECT_EQ(calc.read("D1"), count);
        EXPECT_EQ(calc.python.runs - runs_before, 3);
    }
}

TEST_F(InAWindow, EqualCallsWaitTheirTurnAndEachRunsOnce) {
    begin_slow_spill();
    calc.type("D1", R"f(=PY("run(data)";0))f");
    calc.type("D2", R"f(=PY("run(data)";0))f");
    calc.wait();
    EXPECT_EQ(calc.read("D1:D2"), "2 3");
    EXPECT_EQ(calc.python.runs, 3);
}

TEST_F(InAWindow, AReaderNeverGetsThePlaceholder) {
    calc.type("D1", R"f(=PY("total(data)";B1:B9))f");
    calc.type("E1", "=PY.ERROR(B1)");
    begin_slow_spill();
    EXPECT_EQ(calc.read("D1:E1"), "Err:504 #N/A");
    calc.wait();
    EXPECT_EQ(calc.read("D1:E1"), "6 _");
}

TEST_F(InAWindow, AResizeCanLeadToAnotherSlowCall) {
    calc.type("A1", "2");
    calc.type("B1", R"f(=PY("down(data)";A1))f");
    calc.type("C1", R"f(=PY("slow;down(data)";B1:B9))f");
    calc.wait();
    EXPECT_EQ(calc.read("C1:C4"), "1 2 3 _");
    calc.type("A1", "3");
    calc.wait();
    EXPECT_EQ(calc.read("C1:C7"), "1 2 3 4 5 6 _");
}

TEST_F(InAWindow, VolatileArgumentsComeToRest) {
    calc.type("B1", R"f(=PY("slow;down(data)";2;RAND()))f");
    calc.wait();
    EXPECT_EQ(calc.read("B1:B3"), "1 2 _");
    EXPECT_EQ(calc.python.runs, 1);
    calc.type("C1", R"f(=PY("slow;down(data)";3;RAND()))f");
    calc.wait();
    EXPECT_FALSE(calc.engine.has_waiting_cells());
    EXPECT_EQ(calc.read("B1:C3"), "1 1 2 2 _ 3");
}

TEST_F(InAWindow, StopFailsTheWaitingCells) {
    begin_slow_spill();
    calc.has_window = false;
    calc.python.cancelling([&] { calc.engine.finish_waiting(false); });
    calc.wait();
    EXPECT_EQ(calc.read("B1:B2"), "#VALUE! _");
    EXPECT_EQ(calc.engine.failures(Failures::shown).at(0).message, "Stopped");
}

TEST_F(InAWindow, WithAutoCalculateOffAResultComputesNothingElse) {
    begin_slow_spill();
    calc.type("E1", "=SUM(A1)");
    calc.wait();
    calc.is_automatic = false;
    calc.type("A1", "2");
    EXPECT_EQ(calc.read("B1"), "#N/A");
    calc.wait();
    EXPECT_EQ(calc.read("B1:B3"), "1 2 _");
    EXPECT_EQ(calc.read("E1"), "3");
}

} // namespace
} // namespace pyforcalc::engine::fake
