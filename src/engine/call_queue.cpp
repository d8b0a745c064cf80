#include "engine/call_queue.hpp"

#include "kernel/handles.hpp"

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
    std::size_t ended = 0;
    while (!to_run_.empty() && host_.now() < pause && run_first(pause)) {
        ++ended;
    }
    return ended;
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
    entry.outcome = std::make_shared<const kernel::Outcome>(std::move(*outcome));
    entry.call.reset();
    bytes_ -= entry.bytes;
    to_run_.pop_front();
    return true;
}

void CallQueue::drop_unwanted() {
    const auto is_unwanted = [](const EntryPtr& entry) { return !entry->is_wanted; };
    if (!to_run_.empty() && is_unwanted(to_run_.front())) {
        runner_.cancelling([&] { finish_begun(); });
    }
    std::erase_if(entries_, is_unwanted);
    std::erase_if(to_run_, is_unwanted);
    bytes_ = 0;
    for (const auto& entry : to_run_) {
        bytes_ += entry->bytes;
    }
}

void CallQueue::clear() {
    entries_.clear();
    to_run_.clear();
    bytes_ = 0;
}

} // namespace pyforcalc::engine
