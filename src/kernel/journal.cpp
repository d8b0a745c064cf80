#include "kernel/journal.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::kernel {
namespace {

std::size_t result_weight(const codec::Failure& failure) {
    return failure.message.size() + failure.traceback.size();
}

std::size_t result_weight(const codec::Grid& grid) {
    return grid.size_in_bytes();
}

std::size_t result_weight(const codec::DataFrame& frame) {
    return frame.labels.size_in_bytes() + frame.body.size_in_bytes();
}

std::size_t result_weight(const codec::Image& image) {
    return image.bytes.size();
}

} // namespace

std::size_t weight_of(const Outcome& outcome) {
    constexpr std::size_t bookkeeping = 256;
    return bookkeeping + outcome.output.size() +
           std::visit([](const auto& result) { return result_weight(result); }, outcome.result);
}

void Journal::record(const AnsweredCall& call) {
    auto& history = histories_[call.code];
    Entry entry{.call = call, .serial = next_serial_++, .weight = weight_of(*call.outcome)};
    if (const auto found = by_key_.find(call.key); found != by_key_.end()) {
        const auto& earlier = *found->second;
        entry.diverges =
            is_from_this_round(earlier) && (earlier.diverges || earlier.call.outcome->result != call.outcome->result);
        forget(histories_[earlier.call.code], found->second);
    }
    bytes_ += entry.weight;
    history.bytes += entry.weight;
    by_key_[call.key] = history.oldest_first.insert(history.oldest_first.end(), std::move(entry));

    history.calls_in_round = history.round_start == round_start_ ? history.calls_in_round + 1 : 1;
    history.round_start = round_start_;
    history.most_calls_in_a_round = std::max(history.most_calls_in_a_round, history.calls_in_round);
    constexpr std::size_t spare_entries = 3;
    while (history.bytes > megabyte && history.oldest_first.size() > history.most_calls_in_a_round + spare_entries) {
        forget(history, history.oldest_first.begin());
    }
    while (bytes_ > most_bytes_ && by_key_.size() > 1) {
        forget_older_half();
    }
}

const Journal::Entry* Journal::find(CallKey key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &*found->second;
}

const codec::Failure* Journal::latest_failure(CodeId code) const {
    if (const auto found = histories_.find(code); found != histories_.end()) {
        for (const auto& entry : std::views::reverse(found->second.oldest_first)) {
            if (const auto* failure = std::get_if<codec::Failure>(&entry.call.outcome->result)) {
                return failure;
            }
        }
    }
    return nullptr;
}

std::vector<const Journal::Entry*> Journal::entries_since(std::uint64_t serial, std::optional<CodeId> code) const {
    std::vector<const Entry*> entries;
    const auto add = [&](const History& history) {
        for (const auto& entry : std::views::reverse(history.oldest_first)) {
            if (entry.serial < serial) {
                return;
            }
            entries.push_back(&entry);
        }
    };
    if (!code) {
        std::ranges::for_each(std::views::values(histories_), add);
    } else if (const auto found = histories_.find(*code); found != histories_.end()) {
        add(found->second);
    }
    return entries;
}

void Journal::forget(History& history, Entries::iterator entry) {
    bytes_ -= entry->weight;
    history.bytes -= entry->weight;
    by_key_.erase(entry->call.key);
    history.oldest_first.erase(entry);
}

void Journal::forget_older_half() {
    auto oldest = next_serial_;
    for (const auto& [key, entry] : by_key_) {
        oldest = std::min(oldest, entry->serial);
    }
    const auto middle = oldest + (next_serial_ - oldest) / 2;
    for (auto& [code, history] : histories_) {
        while (!history.oldest_first.empty() && history.oldest_first.front().serial < middle) {
            forget(history, history.oldest_first.begin());
        }
    }
    std::erase_if(histories_, [](const auto& item) { return item.second.oldest_first.empty(); });
}

} // namespace pyforcalc::kernel
