// Calls in quick succession, which take the mailbox where the machine allows it.

#include "codec/samples.hpp"
#include "kernel/kernel_fixture.hpp"

#include <sched.h>
#include <thread>

namespace pyforcalc::kernel {
namespace {

class QuickCalls : public KernelTest {
protected:
    Outcome run_on(const std::u16string& code, double value) {
        return run(code, {codec::CalcRange{.address = {}, .grid = codec::Grid::of_one(codec::Cell::of_number(value))}});
    }

    void expect_a_run_of_right_answers() {
        for (int value = 0; value < 1000; ++value) {
            ASSERT_EQ(codec::first_shown(run_on(u"data * 2 + 1", value).result).number, value * 2 + 1);
        }
    }
};

TEST_F(QuickCalls, EachGetsItsOwnAnswerWhateverItsPaceAndSize) {
    const std::u16string code =
        u"import time\nif data % 50 == 1: time.sleep(0.002)\n[data.value] * (1000 if data % 70 == 2 else 1)";
    for (int value = 0; value < 2000; ++value) {
        // Pauses on both sides of the moment when the worker stops watching.
        for (const auto end = platform::Clock::now() + std::chrono::microseconds(value % 250);
             platform::Clock::now() < end;) {
        }
        const auto result = run_on(code, value).result;
        ASSERT_EQ(codec::first_shown(result).number, value);
        ASSERT_EQ(codec::shown_shape(result).rows, value % 70 == 2 ? 1000U : 1U);
    }
}

TEST_F(QuickCalls, NoCallOvertakesANewSetting) {
    for (std::uint64_t limit = 2; limit < 200; ++limit) {
        run_on(u"data", 0);
        settings.limits.cells_out = limit;
        ASSERT_EQ(codec::shown_shape(run_on(u"[0] * data", static_cast<double>(limit)).result).rows, limit);
    }
}

TEST_F(QuickCalls, ATimeOutOrACrashInTheMiddleFailsOneCall) {
    expect_a_run_of_right_answers();
    settings.limits.timeout_seconds = 0.5;
    EXPECT_THAT(failure(u"while True: pass"), testing::HasSubstr("Timed out"));
    settings.limits.timeout_seconds = 60;
    expect_a_run_of_right_answers();
    EXPECT_THAT(failure(u"import os; os._exit(3)"), testing::HasSubstr("status 3"));
    expect_a_run_of_right_answers();
}

TEST_F(QuickCalls, OnOneProcessorTheStreamServes) {
    std::thread([&] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(::sched_getcpu(), &one);
        ASSERT_EQ(::sched_setaffinity(0, sizeof one, &one), 0);
        expect_a_run_of_right_answers();
        EXPECT_EQ(number(u"open('/proc/self/maps').read().count('memfd:pyforcalc')"), 0);
    }).join();
}

TEST(PostedReply, MustBeOneWholeFrameOfItsType) {
    const auto frame = codec::pack_configure({}).joined();
    EXPECT_EQ(codec::payload_of(frame, codec::FrameType::configure).size(), frame.size() - codec::frame_header_size);
    EXPECT_THROW(codec::payload_of(frame, codec::FrameType::reply), codec::WireError);
    for (std::size_t size = 0; size < frame.size(); ++size) {
        EXPECT_THROW(codec::payload_of(codec::ByteView(frame).first(size), codec::FrameType::configure),
                     codec::WireError);
    }
}

} // namespace
} // namespace pyforcalc::kernel
