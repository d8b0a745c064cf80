#pragma once

#include "platform/supervised.hpp"
#include "platform/supervisor/options.hpp"

namespace pyforcalc::platform {

// The kernel limits each process and each file; the totals have to be looked at from time to time.
class Watchdog {
public:
    explicit Watchdog(const SupervisorOptions& options) : options_(options) {}

    [[nodiscard]] Deadline next_look() const { return next_look_; }
    Excess look();

private:
    bool has_rested();
    [[nodiscard]] std::uint64_t deleted_but_open_bytes() const;

    const SupervisorOptions& options_;
    std::vector<int> family_;
    std::string newest_process_;
    std::vector<std::int64_t> processor_times_;
    bool was_still_ = false;
    Deadline next_look_ = Clock::now() + std::chrono::milliseconds(100);
};

// How many threads there are on the machine.
std::uint64_t count_threads();

} // namespace pyforcalc::platform
