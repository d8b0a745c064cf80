#include "kernel/journal.hpp"

namespace pyforcalc::kernel {
namespace {

std::size_t weight_of(const codec::Failure& failure) {
    return failure.message.size() + failure.traceback.size();
}

std::size_t weight_of(const codec::Grid& grid) {
    return grid.size_in_bytes();
}

std::size_t weight_of(const codec::DataFrame& frame) {
    return frame.labels.size_in_bytes() + frame.body.size_in_bytes();
}

std::size_t weight_of(const codec::Image& image) {
    return image.bytes.size();
}

std::size_t weight_of(const Outcome& outcome) {
    return sizeof outcome + outcome.output.size() +
           std::visit([](const auto& result) { return weight_of(result); }, outcome.result);
}

} // namespace

void Journal::record(const std::u16string& /*code*/, CallKey key, OutcomePtr outcome) {
    if (const auto found = by_key_.find(key); found != by_key_.end()) {
        forget(found->second);
    }
    bytes_ += weight_of(*outcome);
    by_key_[key] = oldest_first_.emplace(oldest_first_.end(), key, std::move(outcome));
    while (bytes_ > most_bytes_ && oldest_first_.size() > 1) {
        forget(oldest_first_.begin());
    }
}

OutcomePtr Journal::latest(CallKey key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : found->second->second;
}

void Journal::forget(Entries::iterator entry) {
    bytes_ -= weight_of(*entry->second);
    by_key_.erase(entry->first);
    oldest_first_.erase(entry);
}

} // namespace pyforcalc::kernel
