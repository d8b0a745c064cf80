#pragma once

#include "engine/answer.hpp"

#include <deque>
#include <unordered_map>
#include <vector>

namespace pyforcalc::engine {

// The store of a workbook's results. A round is the calculation from one settle step to the end of the next.
class Answers {
public:
    // What is known of one call: some code with some arguments.
    struct OfCall {
        AnswerPtr latest;
        bool has_varied = false;      // it has given different results
        bool varied_in_round = false; // even in the last round in which it was made
    };

    // What is known of some code, whatever its arguments.
    struct OfCode {
        // The serial of its latest answer that went to a cell we didn't know.
        Serial last_unowned = 0;
        AnswerPtr latest_failure{};
        bool has_varied = false; // for some arguments
        bool has_needed_formats = false;
        bool has_had_notes = false;
        bool has_given_one_cell = false;
        bool has_given_mixed = false; // text and numbers in one table
        // Its cells have never been more than a plain number or text, so its answers need not be looked for.
        bool is_always_plain = true;
        bool has_been_looked_for = false;
        bool has_lost_answers = false; // fresh ones were dropped for lack of room
        // Each single number that it has given was of this kind, unless that is `mixed`.
        std::optional<codec::Kind> number_kind{};
    };

    explicit Answers(std::size_t most_bytes = 256 * kernel::megabyte) : most_bytes_(most_bytes) {}

    // Unless its cell is known, the answer is fresh: the settle step has yet to find that cell.
    AnswerPtr record(CodeId code, kernel::CallKey key, OutcomePtr outcome, bool is_owned);
    // Oldest first.
    [[nodiscard]] const std::deque<AnswerPtr>& fresh() const { return fresh_; }
    // The newest fresh answer has turned out to be a known cell's.
    void claim_newest();
    // The fresh answers before this one have been looked for.
    void retire_fresh(Serial until);
    void end_round();

    [[nodiscard]] Serial next_serial() const { return next_serial_; }
    // As OfCode::last_unowned, for any code.
    [[nodiscard]] Serial last_unowned() const { return last_unowned_; }
    // Null if it was never made, or is forgotten. Valid until the next change.
    [[nodiscard]] const OfCall* of_call(kernel::CallKey key) const;
    // The latest answer of each call with this code. It reads the whole store.
    [[nodiscard]] std::vector<AnswerPtr> with_code(CodeId code) const;
    [[nodiscard]] const OfCode& of_code(CodeId code) const;
    [[nodiscard]] const std::unordered_map<CodeId, OfCode>& codes() const { return by_code_; }
    void note_not_plain(CodeId code) { by_code_[code].is_always_plain = false; }
    [[nodiscard]] bool has_lost_answers() const { return has_lost_answers_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    struct KeyHash {
        std::size_t operator()(kernel::CallKey key) const noexcept { return key.low; }
    };

    static void learn(OfCode& known, const AnswerPtr& answer);
    void make_room();

    std::unordered_map<kernel::CallKey, OfCall, KeyHash> by_call_;
    std::unordered_map<CodeId, OfCode> by_code_;
    std::deque<AnswerPtr> fresh_;
    std::vector<std::weak_ptr<const Answer>> large_; // oldest first
    Serial next_serial_ = 1;
    Serial round_start_ = 1;
    Serial last_unowned_ = 0;
    std::size_t bytes_ = 0;
    std::size_t fresh_bytes_ = 0;
    std::size_t most_bytes_;
    bool has_lost_answers_ = false;
};

} // namespace pyforcalc::engine
