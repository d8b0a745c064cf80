#pragma once

#include "kernel/call_key.hpp"
#include "kernel/kernel.hpp"

#include <list>
#include <map>
#include <memory>

namespace pyforcalc::kernel {

using OutcomePtr = std::shared_ptr<const Outcome>;

// The outcomes of recent calls, so that a formula can be entered again without running its code again.
class Journal {
public:
    explicit Journal(std::size_t most_bytes = 64 * megabyte) : most_bytes_(most_bytes) {}

    void record(const std::u16string& code, CallKey key, OutcomePtr outcome);
    [[nodiscard]] OutcomePtr latest(CallKey key) const;

private:
    using Entries = std::list<std::pair<CallKey, OutcomePtr>>;

    void forget(Entries::iterator entry);

    Entries oldest_first_;
    std::map<CallKey, Entries::iterator> by_key_;
    std::size_t bytes_ = 0;
    std::size_t most_bytes_;
};

} // namespace pyforcalc::kernel
