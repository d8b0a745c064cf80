#include "engine/call_queue.hpp"

#include "kernel/handles.hpp"
#include "kernel/pool.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {

bool CallQueue::is_full() const {
    constexpr std::size_t most_bytes = 128 * kernel::megabyte;
    return bytes_ > most_bytes;
}

void CallQueue::add(codec::Call call, kernel::CallKey key, bool has_begun) {
    const auto entry = std::make_shared<Entry>(Entry{.code = id_of_code(call.code),
                                                     .key = key,
                                                     .call = {},
                                                     .bytes = kernel::bytes_of(call),
                                                     .has_begun = has_begun});
    entry->call = std::make_shared<const codec::Call>(std::move(call));
    bytes_ += entry->bytes;
    entries_.push_back(entry);
    to_run_.push_back(entry);
}

std::size_t CallQueue::run_until(platform::Deadline pause) {
    fill_pool();
    std::size_t ended = 0;
    while (!to_run_.empty() && host_.now() < pause && run_first(pause)) {
        ++ended;
    }
    return ended + collect_from_pool(pause);
}

// Which functions are parallel is only known once the script has run, and that may be after their calls have come.
void CallQueue::fill_pool() {
    if (unfinished() < 2) {
        return;
    }
    bool has_room = true;
    for (const auto& entry : to_run_) {
        if (has_room && !entry->has_begun && !entry->was_given_back && runner_.is_parallel(*entry->call)) {
            entry->pooled = runner_.start_in_pool(entry->call);
            has_room = entry->pooled != nullptr;
            if (has_room) {
                in_pool_.push_back(entry);
            }
        }
    }
    std::erase_if(to_run_, [](const EntryPtr& entry) { return entry->pooled != nullptr; });
}

std::size_t CallQueue::collect_from_pool(platform::Deadline pause) {
    using State = kernel::PooledCall::State;
    if (in_pool_.empty()) {
        return 0;
    }
    const bool is_cancelled = !runner_.await_pool(to_run_.empty() ? pause : platform::Deadline{});
    bool is_any_open = false;
    // The last first, or a worker that is set free would begin a call that is about to be cancelled.
    for (const auto& entry : std::views::reverse(in_pool_)) {
        const State state = entry->pooled->state;
        is_any_open |= state == State::open;
        if (state == State::ended) {
            end(*entry, std::move(entry->pooled->outcome));
        } else if (is_cancelled) {
            entry->pooled->is_cancelled = true;
        }
    }
    const auto ended = std::erase_if(in_pool_, [](const EntryPtr& entry) { return entry->outcome != nullptr; });
    // The rest were given back. They have had to wait for the memory that the pool took.
    for (const auto& entry : is_any_open ? std::vector<EntryPtr>() : std::exchange(in_pool_, {})) {
        entry->pooled.reset();
        entry->was_given_back = true;
        to_run_.push_back(entry);
    }
    return ended;
}

void CallQueue::end(Entry& entry, kernel::Outcome outcome) {
    entry.outcome = std::make_shared<const kernel::Outcome>(std::move(outcome));
    entry.call.reset();
    entry.pooled.reset();
    bytes_ -= entry.bytes;
}

std::size_t CallQueue::finish_begun() {
    return !to_run_.empty() && to_run_.front()->has_begun && run_first(platform::Deadline::max()) ? 1 : 0;
}

bool CallQueue::run_first(platform::Deadline pause) {
    auto& entry = *to_run_.front();
    auto outcome = std::exchange(entry.has_begun, true) ? runner_.resume_until(pause, *entry.call)
                                                        : runner_.run_until(pause, *entry.call, {});
    if (!outcome) {
        return false;
    }
    end(entry, std::move(*outcome));
    to_run_.pop_front();
    return true;
}

void CallQueue::drop_unwanted() {
    const auto is_unwanted = [](const EntryPtr& entry) { return !entry->is_wanted; };
    if (!to_run_.empty() && is_unwanted(to_run_.front())) {
        runner_.cancelling([&] { finish_begun(); });
    }
    for (const auto& entry : std::views::reverse(in_pool_)) {
        if (!entry->is_wanted) {
            entry->pooled->is_cancelled = true;
        }
    }
    std::erase_if(entries_, is_unwanted);
    std::erase_if(to_run_, is_unwanted);
    std::erase_if(in_pool_, is_unwanted);
    bytes_ = 0;
    for (const auto& entry : entries_) {
        bytes_ += entry->outcome ? 0 : entry->bytes;
    }
}

void CallQueue::clear() {
    entries_.clear();
    in_pool_.clear();
    to_run_.clear();
    bytes_ = 0;
}

} // namespace pyforcalc::engine
