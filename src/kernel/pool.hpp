#pragma once

#include "kernel/kernel.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace pyforcalc::kernel {

// A call in a pool's hands. Any thread may read `state`, and set `is_cancelled`.
struct PooledCall {
    // The pool gives back what it may lack the memory for, and the workbook's own worker has to run that.
    enum class State : std::uint8_t { open, ended, given_back };

    std::shared_ptr<const codec::Call> call;
    std::atomic<State> state = State::open;
    std::atomic<bool> is_cancelled = false;
    Outcome outcome{}; // once it has ended
};

// Workers for the calls of parallel functions. Each has a thread and a kernel of its own, so time limits and crashes
// are as for any call. One that has nothing to do for a while ends, and starts again when it is needed.
class Pool {
public:
    struct Setup {
        std::filesystem::path package;
        environment::PlacesCache places;
        Settings settings; // with one worker's share of the memory
        codec::Scripts scripts;
        Access access;
        std::size_t workers = 0;
        Seconds longest_idling{30};
    };

    explicit Pool(Setup setup);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    Pool(Pool&&) = delete;
    Pool& operator=(Pool&&) = delete;
    // Ends the workers at once, and gives back every open call.
    ~Pool();

    // Null if it has given a call back in this round.
    std::shared_ptr<PooledCall> start(std::shared_ptr<const codec::Call> call);
    // True if no call is open, now or before `pause`.
    bool is_idle_by(platform::Deadline pause);
    // As in Kernel.
    void end_round();
    [[nodiscard]] const Setup& setup() const { return setup_; }

private:
    void serve(const std::stop_token& stop);
    std::shared_ptr<PooledCall> next_call(const std::stop_token& stop);
    PooledCall::State run(Kernel& kernel, PooledCall& pooled, bool& is_proven) const;
    void close(PooledCall& pooled, PooledCall::State state);

    Setup setup_;
    std::atomic<std::size_t> round_ = 0;
    std::mutex lock_;
    std::condition_variable_any has_work_;
    std::condition_variable became_idle_;
    std::deque<std::shared_ptr<PooledCall>> waiting_;
    std::size_t open_ = 0;
    std::atomic<bool> has_given_up_ = false;
    std::vector<std::jthread> threads_;
};

} // namespace pyforcalc::kernel
