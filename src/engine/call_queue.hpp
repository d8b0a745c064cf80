#pragma once

#include "engine/answer.hpp"
#include "engine/host.hpp"

#include <deque>

namespace pyforcalc::engine {

// The calls that cells wait for, and their outcomes until the cells fetch them. They run in order, but for those that
// the pool takes. Equal calls stay apart, as their results may differ.
class CallQueue {
public:
    struct Entry {
        CodeId code = 0;
        kernel::CallKey key;
        std::shared_ptr<const codec::Call> call; // null once it has run
        std::shared_ptr<kernel::PooledCall> pooled{};
        OutcomePtr outcome{};
        std::size_t bytes = 0;
        bool has_begun = false;
        bool is_wanted = true;
        bool was_given_back = false;
    };
    using EntryPtr = std::shared_ptr<Entry>;

    CallQueue(Runner& runner, const Host& host) : runner_(runner), host_(host) {}

    // Oldest first.
    [[nodiscard]] const std::vector<EntryPtr>& entries() const { return entries_; }
    [[nodiscard]] std::size_t unfinished() const { return to_run_.size() + in_pool_.size(); }
    [[nodiscard]] bool has_outcomes() const { return entries_.size() > unfinished(); }
    [[nodiscard]] bool is_full() const;

    void add(codec::Call call, kernel::CallKey key, bool has_begun);
    // Runs calls until none is left, or until `pause`. Returns how many ended.
    std::size_t run_until(platform::Deadline pause);
    // Leaves the worker free for another call. Returns how many ended.
    std::size_t finish_begun();
    // Keeps what is still wanted, and interrupts a running call that isn't.
    void drop_unwanted();
    void clear();

private:
    bool run_first(platform::Deadline pause);
    void fill_pool();
    std::size_t collect_from_pool(platform::Deadline pause);
    void end(Entry& entry, kernel::Outcome outcome);

    Runner& runner_;
    const Host& host_;
    std::vector<EntryPtr> entries_;
    std::deque<EntryPtr> to_run_;
    std::vector<EntryPtr> in_pool_;
    std::size_t bytes_ = 0;
};

} // namespace pyforcalc::engine
