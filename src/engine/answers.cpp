#include "engine/answers.hpp"

#include "contract/contract.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {

AnswerPtr Answers::record(CodeId code, kernel::CallKey key, OutcomePtr outcome, bool is_owned) {
    PYFORCALC_REQUIRES(outcome != nullptr);
    auto answer = std::make_shared<const Answer>(next_serial_++, code, key, std::move(outcome));
    auto& call = by_call_[key];
    if (const auto& earlier = call.latest) {
        const bool differs = earlier->outcome->result != answer->outcome->result;
        call.has_varied |= differs;
        call.varied_in_round = earlier->serial >= round_start_ && (call.varied_in_round || differs);
        bytes_ -= earlier->bytes();
    }
    call.latest = answer;
    const auto size = answer->bytes();
    bytes_ += size;
    if (size > most_bytes_ / 4096) {
        large_.push_back(answer);
    }
    auto& known = by_code_[code];
    known.has_varied |= call.has_varied;
    learn(known, answer);
    if (!is_owned) {
        last_unowned_ = known.last_unowned = answer->serial;
        fresh_.push_back(answer);
        fresh_bytes_ += size;
    }
    make_room();
    return answer;
}

void Answers::learn(OfCode& known, const AnswerPtr& answer) {
    const auto& demand = answer->demand;
    known.is_always_plain &= demand.is_plain();
    known.has_needed_formats |= demand.needs_formats();
    known.has_had_notes |= answer->outcome->remarks && !answer->outcome->remarks->notes.empty();
    known.has_given_one_cell |= demand.shape.cells() == 1;
    known.has_given_mixed |= demand.contents.is_mixed();
    if (demand.shape.cells() > 1 || demand.contents.has_numbers) {
        const auto kind = demand.is_single_value() ? demand.first_kind : codec::Kind::mixed;
        known.number_kind = known.number_kind.value_or(kind) == kind ? kind : codec::Kind::mixed;
    }
    if (answer->failure() != nullptr) {
        known.latest_failure = answer;
    }
}

// A macro can recalculate any number of times before the office is idle again.
void Answers::make_room() {
    while (fresh_bytes_ > most_bytes_ && fresh_.size() > 1) {
        if (auto& known = by_code_[fresh_.front()->code]; !known.is_always_plain) {
            has_lost_answers_ = known.has_lost_answers = true;
        }
        fresh_bytes_ -= fresh_.front()->bytes();
        fresh_.pop_front();
    }
    while (bytes_ > most_bytes_ && by_call_.size() > 1) {
        const auto oldest = std::ranges::min(
            by_call_ | std::views::transform([](const auto& call) { return call.second.latest->serial; }));
        std::erase_if(by_call_, [&, middle = oldest + (next_serial_ - oldest) / 2](const auto& call) {
            const auto& answer = *call.second.latest;
            bytes_ -= answer.serial < middle ? answer.bytes() : 0;
            return answer.serial < middle;
        });
    }
}

void Answers::claim_newest() {
    PYFORCALC_REQUIRES(!fresh_.empty());
    fresh_bytes_ -= fresh_.back()->bytes();
    fresh_.pop_back();
}

void Answers::retire_fresh(Serial until) {
    for (; !fresh_.empty() && fresh_.front()->serial < until; fresh_.pop_front()) {
        by_code_[fresh_.front()->code].has_been_looked_for = true;
        fresh_bytes_ -= fresh_.front()->bytes();
    }
    if (std::exchange(has_lost_answers_, false)) {
        for (auto& [code, known] : by_code_) {
            known.has_lost_answers = false;
        }
    }
    PYFORCALC_INVARIANT(fresh_.empty() == (fresh_bytes_ == 0));
}

void Answers::end_round() {
    round_start_ = next_serial_;
    // Each edit of a large table's input leaves an answer that no cell shows any more, so only the newest few stay.
    std::size_t kept_bytes = 0;
    for (const auto& weak : std::views::reverse(large_)) {
        const bool is_only_here = weak.use_count() == 1;
        const auto answer = weak.lock();
        const auto call = is_only_here ? by_call_.find(answer->key) : by_call_.end();
        if (call != by_call_.end() && call->second.latest == answer) {
            if (kept_bytes > most_bytes_ / 16) {
                bytes_ -= answer->bytes();
                by_call_.erase(call);
            }
            kept_bytes += answer->bytes();
        }
    }
    std::erase_if(large_, [](const auto& weak) { return weak.expired(); });
    // Formulas that build their code from text can make any number of codes.
    constexpr std::size_t most_codes = 100'000;
    if (by_code_.size() > most_codes) {
        std::erase_if(by_code_, [](const auto& code) { return code.second.is_always_plain; });
    }
}

const Answers::OfCall* Answers::of_call(kernel::CallKey key) const {
    const auto found = by_call_.find(key);
    return found == by_call_.end() ? nullptr : &found->second;
}

std::vector<AnswerPtr> Answers::with_code(CodeId code) const {
    std::vector<AnswerPtr> found;
    for (const auto& [key, call] : by_call_) {
        if (call.latest->code == code) {
            found.push_back(call.latest);
        }
    }
    return found;
}

const Answers::OfCode& Answers::of_code(CodeId code) const {
    static const OfCode never_run;
    const auto found = by_code_.find(code);
    return found == by_code_.end() ? never_run : found->second;
}

} // namespace pyforcalc::engine
