#include "kernel/pool.hpp"
#include "kernel_fixture.hpp"

namespace pyforcalc::kernel {
namespace {

class PoolTest : public KernelTest {
protected:
    using Calls = std::vector<std::shared_ptr<PooledCall>>;
    using State = PooledCall::State;

    Pool& open_pool(Seconds longest_idling = Seconds(30)) {
        settings.limits.memory_share = 100 * megabyte;
        return pool.emplace(Pool::Setup{.package = required_variable("PYFORCALC_TEST_PACKAGE"),
                                        .places = {},
                                        .settings = settings,
                                        .scripts = {.initialization = u"import os, time"},
                                        .access = {},
                                        .workers = 2,
                                        .longest_idling = longest_idling});
    }

    Calls start(const std::vector<std::u16string>& codes) {
        Calls calls;
        for (const auto& code : codes) {
            calls.push_back(pool.value().start(std::make_shared<const codec::Call>(codec::Call{.code = code})));
        }
        return calls;
    }

    void await_all() { ASSERT_TRUE(pool.value().is_idle_by(platform::Clock::now() + std::chrono::minutes(1))); }

    static void await_end(const PooledCall& call) {
        while (call.state == State::open) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    static double number_of(const PooledCall& call) { return codec::first_shown(call.outcome.result).number; }

    std::optional<Pool> pool;
    const std::u16string endless = u"while True: time.sleep(0.01)";
};

TEST_F(PoolTest, ACallEndsWhileAnotherRunsAndThatCanBeCancelled) {
    open_pool();
    const auto calls = start({endless, u"6 * 7"});
    await_end(*calls[1]);
    EXPECT_EQ(number_of(*calls[1]), 42);
    EXPECT_EQ(calls[0]->state, State::open);
    calls[0]->is_cancelled = true;
    await_all();
    EXPECT_EQ(message_of(calls[0]->outcome), cancelled_message);
}

TEST_F(PoolTest, ACrashOrATimeOutCostsOneCallAndTheSandboxHolds) {
    settings.limits.timeout_seconds = 1;
    open_pool();
    const auto calls = start({u"os.abort()", endless, u"6 * 7", u"len(open('/etc/passwd').read())"});
    await_all();
    EXPECT_THAT(message_of(calls[0]->outcome), testing::StartsWith("Python crashed"));
    EXPECT_THAT(message_of(calls[1]->outcome), testing::StartsWith("Timed out"));
    EXPECT_EQ(number_of(*calls[2]), 42);
    EXPECT_THAT(message_of(calls[3]->outcome), testing::StartsWith("PermissionError"));
}

TEST_F(PoolTest, ACallThatNeedsMoreThanItsShareIsGivenBack) {
    open_pool();
    const auto calls = start({u"try: large = b'x' * (200 << 20)\nexcept MemoryError: pass\nelse: time.sleep(30)"});
    await_all();
    EXPECT_EQ(calls[0]->state, State::given_back);
    EXPECT_EQ(start({u"1"})[0], nullptr);
    pool.value().end_round();
    EXPECT_NE(start({u"1"})[0], nullptr);
}

TEST_F(PoolTest, AnIdleWorkerEndsAndAnotherComesWhenNeeded) {
    open_pool(Seconds(0.05));
    const auto first = start({u"os.getpid()"});
    await_all();
    const auto folder = "/proc/" + std::to_string(static_cast<int>(number_of(*first[0])));
    for (int look = 0; look < 6000 && std::filesystem::exists(folder); ++look) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_FALSE(std::filesystem::exists(folder));
    const auto second = start({u"6 * 7"});
    await_all();
    EXPECT_EQ(number_of(*second[0]), 42);
}

TEST_F(PoolTest, ItsEndGivesBackEveryOpenCall) {
    open_pool();
    const auto calls = start({endless, endless, endless});
    pool.reset();
    for (const auto& call : calls) {
        EXPECT_EQ(call->state, State::given_back);
    }
}

} // namespace
} // namespace pyforcalc::kernel
