#pragma once

#include "kernel/call_key.hpp"
#include "kernel/kernel.hpp"

#include <list>
#include <memory>
#include <unordered_map>

namespace pyforcalc::kernel {

using OutcomePtr = std::shared_ptr<const Outcome>;

using CodeId = std::size_t;

inline CodeId id_of_code(std::u16string_view code) {
    return std::hash<std::u16string_view>{}(code);
}

struct AnsweredCall {
    CodeId code = 0;
    CallKey key;
    OutcomePtr outcome;
};

// Roughly the memory that it holds.
std::size_t weight_of(const Outcome& outcome);

// The outcomes of recent calls, so that a formula can be entered again without running its code again.
// A round is the calculation between two settle steps.
class Journal {
public:
    struct Entry {
        AnsweredCall call;
        std::uint64_t serial = 0;
        std::size_t weight = 0;
        bool diverges = false; // the same call gave something else in the same round
    };

    explicit Journal(std::size_t most_bytes = 256 * megabyte) : most_bytes_(most_bytes) {}

    void record(const AnsweredCall& call);
    void end_round() { round_start_ = next_serial_; }

    // Both are valid until the next record().
    [[nodiscard]] const Entry* find(CallKey key) const;
    [[nodiscard]] const codec::Failure* latest_failure(CodeId code) const;
    // The entries from this serial on, of one code or of any. They too are valid until the next record().
    [[nodiscard]] std::vector<const Entry*> entries_since(std::uint64_t serial, std::optional<CodeId> code) const;
    [[nodiscard]] std::uint64_t next_serial() const { return next_serial_; }
    [[nodiscard]] bool is_from_this_round(const Entry& entry) const { return entry.serial >= round_start_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    using Entries = std::list<Entry>;

    struct History {
        Entries oldest_first;
        std::size_t bytes = 0;
        std::uint64_t round_start = 0;
        std::size_t calls_in_round = 0;
        std::size_t most_calls_in_a_round = 0; // a guess at how many cells hold the code
    };

    struct KeyHash {
        std::size_t operator()(CallKey key) const noexcept { return key.low; }
    };

    void forget(History& history, Entries::iterator entry);
    void forget_older_half();

    std::unordered_map<CodeId, History> histories_;
    std::unordered_map<CallKey, Entries::iterator, KeyHash> by_key_;
    std::uint64_t next_serial_ = 0;
    std::uint64_t round_start_ = 0;
    std::size_t bytes_ = 0;
    std::size_t most_bytes_;
};

} // namespace pyforcalc::kernel
