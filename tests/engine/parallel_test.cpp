#include "engine/fake_calc.hpp"

#include <gtest/gtest.h>

namespace pyforcalc::engine::fake {
namespace {

using std::chrono::seconds;

class ParallelCalls : public testing::Test {
protected:
    // Each of B1:B4 takes two seconds, and so does each of C1:C4 that reads one.
    ParallelCalls() {
        calc.is_automatic = false;
        for (const std::string row : {"1", "2", "3", "4"}) {
            calc.type("A" + row, row);
            calc.type("B" + row, R"f(=PY("slow;par;total(data)";A)f" + row + ")");
            calc.type("C" + row, R"f(=PY("slow;par; total(data)";B)f" + row + ")");
        }
        calc.type("D1", R"f(=PY("total(data)";C1:C4))f");
        calc.is_automatic = true;
        calc.wait();
    }

    void change_inputs() {
        calc.python.now = {};
        calc.python.runs = 0;
        for (const std::string row : {"1", "2", "3", "4"}) {
            calc.type("A" + row, row + "0");
        }
    }

    Calc calc;
};

TEST_F(ParallelCalls, RunSideBySideInAWindowAndEachOnce) {
    calc.has_window = true;
    change_inputs();
    calc.wait();
    EXPECT_EQ(calc.read("C1:C4") + " " + calc.read("D1"), "10 20 30 40 100");
    EXPECT_EQ(calc.python.runs, 9);
    EXPECT_LT(calc.python.now.time_since_epoch(), seconds(9));
}

TEST_F(ParallelCalls, RunSideBySideForACallerThatWaits) {
    change_inputs();
    EXPECT_TRUE(calc.engine.using_every_core([&] { calc.engine.compute_outdated(); }));
    EXPECT_FALSE(calc.engine.has_waiting_cells());
    EXPECT_EQ(calc.read("D1"), "100");
    EXPECT_EQ(calc.python.runs, 9);
    EXPECT_LT(calc.python.now.time_since_epoch(), seconds(9));
}

TEST_F(ParallelCalls, RunInTurnIfThePoolGivesThemBack) {
    calc.has_window = calc.python.pool_lacks_memory = true;
    change_inputs();
    calc.wait();
    EXPECT_EQ(calc.read("D1"), "100");
    EXPECT_EQ(calc.python.runs, 9);
}

TEST_F(ParallelCalls, AnEditCancelsOnlyTheCallThatItOutdates) {
    calc.has_window = true;
    change_inputs();
    calc.wait(3);
    calc.type("A3", "1000");
    calc.wait();
    EXPECT_EQ(calc.read("D1"), "1070");
    EXPECT_EQ(calc.python.interrupted, 1);
}

} // namespace
} // namespace pyforcalc::engine::fake
