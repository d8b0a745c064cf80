#pragma once

#include "kernel/settings.hpp"

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

namespace pyforcalc::kernel {

// Bounds the time that one recalculation loses to faults: calls that time out or take the worker with them.
// docs/reference/faults.md has the rules. It reads no clock.
class Breaker {
public:
    using Code = std::size_t; // a hash of the text

    // Why this code must not run now, for the user.
    [[nodiscard]] std::optional<std::string> objection_to(Code code) const;
    // The time that the next call gets, out of the user's limit.
    [[nodiscard]] Seconds time_allowed(Seconds limit) const;
    [[nodiscard]] bool has_faults() const { return !last_fault_.empty(); }

    // The code ended by itself, with a value or an exception.
    void note_answer(Code code);
    // `cost` is the time lost, in time limits.
    void note_fault(Code code, double cost, const std::string& message);
    void note_failed_start(const std::string& message);
    // A new recalculation begins. Only the knowledge of which code has answered stays.
    void forgive();

private:
    std::unordered_set<Code> answered_;
    std::unordered_map<Code, int> streaks_; // has every code that faulted
    int streak_ = 0;
    double lost_ = 0;
    bool start_failed_ = false;
    std::string last_fault_;
};

} // namespace pyforcalc::kernel
