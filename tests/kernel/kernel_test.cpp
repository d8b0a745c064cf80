#include "codec/samples.hpp"
#include "kernel/kernel_fixture.hpp"

#include <csignal>
#include <thread>

namespace pyforcalc::kernel {
namespace {

using testing::HasSubstr;

TEST_F(KernelTest, OneWarmWorkerServesEveryCall) {
    const auto first = worker_id();
    EXPECT_EQ(failure(u"{}['x']"), "KeyError: 'x' (line 1)");
    EXPECT_EQ(worker_id(), first);
}

TEST_F(KernelTest, AServiceAnswersAfterTheScriptAndFailsAsACallDoes) {
    kernel.use_scripts({.initialization = u"print('ready')", .shared_namespace = true});
    const auto answer = kernel.ask({.service = u"audit", .text = uR"({"do": "anchors", "script": ""})"}, settings);
    EXPECT_TRUE(codec::first_shown(answer.result).text.starts_with(u'{')) << message_of(answer);
    EXPECT_EQ(answer.output, "ready\n");
    const auto first = worker_id();
    EXPECT_THAT(message_of(kernel.ask({.service = u"nothing"}, settings)), testing::HasSubstr("name of a service"));
    EXPECT_EQ(worker_id(), first);
}

TEST_F(KernelTest, CellsComeBackAsTheyWentInBothEncodings) {
    using codec::Cell;
    const auto grid = codec::samples::grid_of({
        {Cell::of_text(u"日本😀"), Cell::of_number(0.1), Cell::of_number(1, codec::CellType::logical)},
        {Cell{}, Cell::of_error(codec::CellError::div0), Cell::of_number(45000.5, codec::CellType::date)},
    });
    for (const auto policy : {codec::samples::binary, codec::samples::nested}) {
        settings.wire = policy;
        const auto outcome = run(u"print('hi'); data.values", {codec::CalcRange{.address = {}, .grid = grid}});
        EXPECT_EQ(outcome.result, codec::Result(grid)) << message_of(outcome);
        EXPECT_EQ(outcome.output, "hi\n");
    }
}

TEST_F(KernelTest, CancellingStopsTheCodeEvenIfItResists) {
    for (const auto* code :
         {u"while True: pass", u"import signal; signal.signal(2, signal.SIG_IGN)\nwhile True: pass"}) {
        kernel.cancel_when([looks = 0]() mutable { return ++looks > 3; });
        EXPECT_EQ(failure(code), cancelled_message);
        EXPECT_EQ(failure(u"1"), cancelled_message);
        kernel.cancel_when([] { return false; });
        EXPECT_EQ(number(u"import time; time.sleep(0.25); 7"), 7);
    }
}

TEST_F(KernelTest, AnInterruptedLoopKeepsItsWorker) {
    const auto first = worker_id();
    failure(u"1 / 0"); // loads what reports a failure, for which an interrupt leaves little time
    settings.limits.timeout_seconds = 0.25;
    EXPECT_THAT(failure(u"while True: pass"), HasSubstr("time limit of 0.25 s"));
    settings.limits.timeout_seconds = 60;
    EXPECT_EQ(worker_id(), first);
}

TEST_F(KernelTest, CodeThatSwallowsTheInterruptStillFails) {
    worker_id(); // a short limit also shortens the time to start
    settings.limits.timeout_seconds = 0.25;
    EXPECT_THAT(failure(u"try:\n while True: pass\nexcept BaseException: pass\n1"), HasSubstr("time limit"));
}

TEST_F(KernelTest, ALoopInCIsKilled) {
    const auto first = worker_id();
    settings.limits.timeout_seconds = 0.25;
    EXPECT_THAT(failure(u"sum(itertools.repeat(0))"), HasSubstr("time limit"));
    settings.limits.timeout_seconds = 60;
    EXPECT_NE(worker_id(), first);
}

TEST_F(KernelTest, ACrashSaysHowAndTheNextCallWorks) {
    EXPECT_THAT(failure(u"import ctypes; ctypes.string_at(0)"), HasSubstr("SIGSEGV"));
    EXPECT_THAT(failure(u"import os; os._exit(7)"), HasSubstr("exited with status 7"));
    EXPECT_EQ(number(u"6 * 7"), 42);
}

TEST_F(KernelTest, AWorkerKilledBetweenCallsIsReplaced) {
    const auto first = static_cast<int>(worker_id());
    ::kill(first, SIGKILL);
    while (::kill(first, 0) == 0) {
        std::this_thread::yield();
    }
    EXPECT_EQ(number(u"6 * 7"), 42);
}

TEST_F(KernelTest, AProgramThatIsNoPythonIsNamed) {
    settings.interpreter = "/bin/false";
    EXPECT_THAT(failure(u"1"), HasSubstr("/bin/false"));
}

TEST_F(KernelTest, ATimeLimitOfZeroIsRefusedByName) {
    settings.limits.timeout_seconds = 0;
    EXPECT_THAT(failure(u"1"), HasSubstr("TimeoutSeconds"));
}

} // namespace
} // namespace pyforcalc::kernel
