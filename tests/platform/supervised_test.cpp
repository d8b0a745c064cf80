#include "platform/supervised.hpp"
#include "platform/system.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <thread>

namespace pyforcalc::platform {
namespace {

Deadline generous() {
    return Clock::now() + std::chrono::seconds(30);
}

Launch shell(const std::string& script) {
    const std::filesystem::path package = environment_variable("PYFORCALC_TEST_PACKAGE").value_or("");
    return {.supervisor = package / "pyforcalc-supervisor",
            .command = {"/bin/sh", "-c", script},
            .environment = {"PATH=/usr/bin:/bin"},
            .memory_bytes = 1U << 30U};
}

std::string read_line(Supervised& process) {
    std::string line;
    while (true) {
        char letter = 0;
        std::span<std::byte> rest = std::as_writable_bytes(std::span(&letter, 1));
        if (process.receive(rest, generous()) != Transfer::done || letter == '\n') {
            return line;
        }
        line += letter;
    }
}

long counter_in(const std::string& file, const std::string& label) {
    std::ifstream words(file);
    for (std::string word; words >> word && word != label;) {
    }
    long count = -1;
    words >> count;
    return count;
}

// Waits until the process has slept and woken three times without reading anything.
bool comes_to_rest(const std::string& id) {
    long reads = -1;
    long sleeps_at_last_read = 0;
    for (const auto deadline = generous(); Clock::now() < deadline;) {
        const auto sleeps = counter_in("/proc/" + id + "/status", "voluntary_ctxt_switches:");
        if (const auto now = counter_in("/proc/" + id + "/io", "syscr:"); now < 0 || std::exchange(reads, now) != now) {
            sleeps_at_last_read = sleeps;
        } else if (sleeps > sleeps_at_last_read + 3) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
}

TEST(Supervised, RestsWhileTheProgramDoesAndThenHoldsItsChildToTheLimit) {
    auto launch = shell("(read go; for n in $(seq 16); do (kept=$(seq 600000); sleep 600; :) & done; wait) <&1 &"
                        "echo $PPID; wait");
    launch.memory_bytes = 48U << 20U;
    Supervised process(launch);
    ASSERT_TRUE(comes_to_rest(read_line(process)));
    auto go = std::as_bytes(std::span("\n", 1));
    ASSERT_EQ(process.send(go, generous()), Transfer::done);
    process.stop(generous());
    EXPECT_EQ(process.excess(), Excess::memory);
}

TEST(Supervised, ReportsHowItEndedAndItsLastWords) {
    Supervised exits(shell("echo oops >&2; exit 3"));
    EXPECT_EQ(exits.stop(generous()).describe(), "exited with status 3");
    EXPECT_EQ(exits.take_error_output(), "oops\n");
    Supervised crashes(shell("kill -SEGV $$"));
    EXPECT_EQ(crashes.stop(generous()).signal, SIGSEGV);
}

TEST(Supervised, TakesAlongADescendantThatLeftItsSession) {
    std::filesystem::path descendant = "/proc";
    {
        Supervised process(shell("setsid sh -c 'echo $$; exec sleep 600' & wait"));
        descendant /= read_line(process);
        ASSERT_TRUE(std::filesystem::exists(descendant / "cmdline"));
    }
    EXPECT_FALSE(std::filesystem::exists(descendant));
}

TEST(Supervised, InheritsNoDescriptorOfOurs) {
    const Descriptor inheritable(::fcntl(1, F_DUPFD, 77));
    Supervised process(shell("echo $(ls /proc/self/fd)"));
    EXPECT_EQ(read_line(process), "0 1 2 3"); // the last is the folder that ls reads
}

TEST(Supervised, SendingToAProgramThatNeverReadsTimesOut) {
    Supervised process(shell("sleep 600"));
    const std::vector<std::byte> flood(16U << 20U);
    std::span<const std::byte> rest = flood;
    EXPECT_EQ(process.send(rest, Clock::now() + std::chrono::milliseconds(50)), Transfer::timed_out);
    process.stop(Clock::now());
    EXPECT_EQ(process.send(rest, generous()), Transfer::closed);
}

TEST(Supervised, StartsWithoutItsExecutePermission) {
    auto launch = shell("echo started");
    const auto copy = std::filesystem::path(testing::TempDir()) / ("supervisor-" + std::to_string(::getpid()));
    std::filesystem::copy_file(launch.supervisor, copy);
    std::filesystem::permissions(copy, std::filesystem::perms::owner_read);
    launch.supervisor = copy;
    Supervised process(launch);
    EXPECT_EQ(read_line(process), "started");
    std::filesystem::remove(copy);
}

} // namespace
} // namespace pyforcalc::platform
