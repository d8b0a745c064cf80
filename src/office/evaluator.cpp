#include "office/evaluator.hpp"

#include "office/background/background.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"
#include "office/to_calc.hpp"

namespace pyforcalc::calc {
namespace {

kernel::AnsweredCall unanswered(const codec::Call& call) {
    return {.code = kernel::id_of_code(call.code), .key = kernel::key_of(call), .outcome = {}};
}

} // namespace

Any Evaluator::evaluate(const Any& code, const Arguments& data, bool keeps_result) {
    kernel::AnsweredCall call;
    if (const auto error = error_of([&] {
            auto request = session_.call_from(code, data, keeps_result);
            call = replay_ != nullptr ? answer_again(request) : answer(request);
        })) {
        call = refusal(*error);
    }
    last_ = call.outcome;
    if (!call.outcome) {
        return background_.placeholder();
    }
    background_.note_answer(call);
    report(call);
    return to_calc(call.outcome->result);
}

Any Evaluator::range(const Reference<css::table::XCellRange>& reference) {
    OUString handle;
    const auto error = error_of([&] { handle = session_.hold_range(reference); });
    if (!error && background_.may_hold_placeholder(view_of(handle))) {
        return background_.placeholder();
    }
    report(error ? refusal(*error) : kernel::AnsweredCall{});
    return error ? to_calc(codec::CellError::value) : Any(handle);
}

bool Evaluator::has_deferred() const {
    return background_.is_busy();
}

void Evaluator::report(const kernel::AnsweredCall& call) {
    if (replay_ == nullptr) {
        on_call_();
    } else if (replay_->calls != nullptr && call.outcome) {
        replay_->calls->push_back(call);
    }
}

Any Evaluator::last_texts() const {
    return last_ ? texts_to_calc(last_->result) : to_calc(codec::CellError::na);
}

Any Evaluator::last_numbers() const {
    return last_ ? numbers_to_calc(last_->result) : to_calc(codec::CellError::na);
}

void Evaluator::replay(const Replay& how, const std::function<void()>& work) {
    file_last_answer();
    const Override replaying(replay_, &how);
    work();
}

kernel::OutcomePtr Evaluator::latest_outcome(kernel::CallKey key) {
    const auto* entry = journal().find(key);
    if (entry == nullptr || session_.is_stale_handle(codec::first_shown(entry->call.outcome->result).text)) {
        return nullptr;
    }
    return entry->call.outcome;
}

const codec::Failure* Evaluator::latest_failure(kernel::CodeId code) {
    return journal().latest_failure(code);
}

// The bookkeeping costs as much as a small call, so it is done while Python works on the next one.
kernel::AnsweredCall Evaluator::answer(codec::Call& call) {
    kernel::AnsweredCall answered;
    bool has_caught_up = false;
    const auto catch_up = [&] {
        file_last_answer();
        answered = unanswered(call);
        has_caught_up = true;
    };
    auto outcome = background_.answer(call, true, std::cref(catch_up));
    if (!outcome) {
        return {};
    }
    if (!has_caught_up) {
        catch_up();
    }
    answered.outcome = std::move(outcome);
    return unfiled_ = std::move(answered);
}

void Evaluator::file_last_answer() {
    if (const auto answered = std::exchange(unfiled_, {}); answered.outcome) {
        journal_.record(answered);
        sightings_.add(answered, Summary::of(answered.outcome->result));
    }
}

kernel::AnsweredCall Evaluator::answer_again(codec::Call& call) {
    if (replay_->observe) {
        replay_->observe(call);
    }
    auto answered = unanswered(call);
    answered.outcome = replay_->preset ? replay_->preset(answered.code, answered.key) : nullptr;
    if (answered.outcome) {
        if (replay_->settles_presets) {
            sightings_.add(answered, Summary::of(answered.outcome->result));
        }
        return answered;
    }
    answered.outcome = from_journal(answered.key);
    if (answered.outcome && !replay_->changes_values) {
        return answered;
    }
    if (!answered.outcome) {
        answered.outcome = background_.answer(call, replay_->may_defer);
        if (!answered.outcome) {
            return {};
        }
        journal().record(answered);
    }
    sightings_.add(answered, Summary::of(answered.outcome->result));
    return answered;
}

kernel::OutcomePtr Evaluator::from_journal(kernel::CallKey key) {
    const auto* entry = journal().find(key);
    const bool fits =
        entry != nullptr && !entry->diverges && (!replay_->changes_values || journal_.is_from_this_round(*entry));
    return fits ? latest_outcome(key) : nullptr;
}

kernel::AnsweredCall Evaluator::refusal(const std::string& message) {
    has_refused_ = true;
    return {.key = {}, .outcome = std::make_shared<const kernel::Outcome>(kernel::Outcome::of_failure(message))};
}

} // namespace pyforcalc::calc
