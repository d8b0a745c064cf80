#include "kernel/handle_text.hpp"
#include "kernel_fixture.hpp"

namespace pyforcalc::kernel {
namespace {

using testing::HasSubstr;

class PauseTest : public KernelTest {
protected:
    static platform::Deadline soon() { return platform::Clock::now() + std::chrono::milliseconds(5); }

    // Each step pauses as soon as it can.
    Outcome run_in_steps(const codec::Call& call) {
        auto outcome = kernel.run_until(soon(), call, settings);
        while (!outcome) {
            outcome = kernel.resume_until(soon(), call, settings);
        }
        return std::move(*outcome);
    }

    const codec::Call endless{.code = u"import time\nwhile True: time.sleep(0.01)"};
    const std::u16string slow_count = u"import sys, time; time.sleep(0.1); sys.runs = getattr(sys, 'runs', 0) + 1\n";
};

TEST_F(PauseTest, ScriptsAndCodeRunOnceThroughTheirPauses) {
    kernel.use_scripts({.initialization = slow_count + u"print('script')"});
    const auto outcome = run_in_steps({.code = slow_count + u"print('code'); sys.runs"});
    EXPECT_EQ(codec::first_shown(outcome.result).number, 2);
    EXPECT_EQ(outcome.output, "script\ncode\n");
    EXPECT_GE(outcome.duration.count(), 0.1);
    EXPECT_EQ(run_in_steps({.code = slow_count + u"sys.runs"}).output, "");
    EXPECT_EQ(number(u"import sys; sys.runs"), 3);
}

TEST_F(PauseTest, AnObjectIsKeptAndRestoredThroughPauses) {
    const auto made = run_in_steps({.code = slow_count + u"[40]", .keeps_result = true});
    const auto id = handle_id_in(codec::first_shown(made.result).text);
    ASSERT_TRUE(id);
    codec::Call use{.code = slow_count + u"data[0] + sys.runs"};
    use.arguments.emplace_back(*id);
    EXPECT_EQ(codec::first_shown(run_in_steps(use).result).number, 42);
    failure(u"import os; os._exit(1)");
    EXPECT_EQ(codec::first_shown(run_in_steps(use).result).number, 42);
}

TEST_F(PauseTest, TheTimeLimitRunsOnThroughPauses) {
    worker_id(); // a short limit also shortens the time to start
    settings.limits.timeout_seconds = 0.25;
    EXPECT_THAT(message_of(run_in_steps(endless)), HasSubstr("time limit of 0.25 s"));
}

TEST_F(PauseTest, APausedCallCanBeCancelled) {
    ASSERT_FALSE(kernel.run_until(soon(), endless, settings));
    kernel.cancel_when([] { return true; });
    const auto outcome = kernel.resume_until(platform::Deadline::max(), endless, settings);
    EXPECT_EQ(message_of(outcome.value()), cancelled_message);
    kernel.cancel_when([] { return false; });
    EXPECT_EQ(number(u"7"), 7);
}

TEST_F(PauseTest, AnotherCallNeverGetsThePausedOnesReply) {
    ASSERT_FALSE(kernel.run_until(soon(), endless, settings));
    EXPECT_EQ(number(u"7"), 7);
}

TEST_F(PauseTest, APausedCallBeginsAnewUnderOtherScripts) {
    const codec::Call call{.code = u"import time\nwhile not answer: time.sleep(0.01)\nanswer"};
    kernel.use_scripts({.initialization = u"answer = 0"});
    ASSERT_FALSE(kernel.run_until(soon(), call, settings));
    kernel.use_scripts({.initialization = u"answer = 7"});
    EXPECT_EQ(codec::first_shown(kernel.resume_until(platform::Deadline::max(), call, settings).value().result).number,
              7);
}

} // namespace
} // namespace pyforcalc::kernel
