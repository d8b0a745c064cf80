#include "engine/calls.hpp"

#include "engine/override.hpp"

#include <algorithm>

namespace pyforcalc::engine {

Calls::Calls(Runner& runner, Background& background, Calculation& calculation, Answers& answers, SavedResults& saved,
             std::function<void(CodeId, bool is_first)> on_code)
    : runner_(runner), background_(background), calculation_(calculation), answers_(answers), saved_(saved),
      on_code_(std::move(on_code)) {}

OutcomePtr Calls::answer(codec::Call& call) {
    AnswerPtr given;
    auto outcome =
        watched_ == nullptr && !keeps_results_ && refused_.empty() ? run(call) : answer_in_scope(call, nullptr, given);
    if (!outcome) {
        background_.note_placeholder();
    }
    return outcome;
}

OutcomePtr Calls::answer_cell(const Position& position, codec::Call& call, const AnswerPtr& last, AnswerPtr& given) {
    auto outcome = answer_in_scope(call, has_entered_ || keeps_results_ ? last : nullptr, given, position);
    if (!outcome) {
        background_.note_placeholder();
    }
    return outcome;
}

// The bookkeeping costs as much as a small call, so it is done while Python works on the next one.
OutcomePtr Calls::run(codec::Call& call) {
    std::optional<Unfiled> answered;
    const auto catch_up = [&] {
        file_last_answer();
        answered = {.code = id_of_code(call.code), .key = kernel::key_of(call), .outcome = {}};
    };
    auto outcome = outcome_of(call, may_defer_, std::cref(catch_up));
    if (!outcome) {
        calculation_.note_mode();
        return nullptr;
    }
    if (!answered) {
        catch_up();
    }
    note_call(answered->code, answered->key);
    background_.note_answer(answered->code, answered->key, outcome);
    if (auto saved = saved_.instead_of(answered->code, answered->key, *outcome, std::nullopt)) {
        outcome = std::move(saved);
    }
    unfiled_ = {.code = answered->code, .key = answered->key, .outcome = outcome};
    return outcome;
}

OutcomePtr Calls::outcome_of(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile) {
    if (saved_.is_in(call)) {
        return std::make_shared<const kernel::Outcome>(kernel::Outcome::of_failure(depends_on_saved_result));
    }
    return background_.answer(call, may_defer, meanwhile);
}

void Calls::file_last_answer() {
    if (unfiled_.outcome) {
        answers_.record(unfiled_.code, unfiled_.key, std::exchange(unfiled_.outcome, {}), false);
    }
}

void Calls::note_call(CodeId code, kernel::CallKey key) {
    calculation_.note_call(code, key);
    if (codes_in_round_.insert(code).second) {
        on_code_(code, codes_in_round_.size() == 1);
    }
}

OutcomePtr Calls::answer_in_scope(codec::Call& call, const AnswerPtr& last, AnswerPtr& given,
                                  std::optional<Position> cell) {
    file_last_answer();
    const auto code = id_of_code(call.code);
    const auto key = kernel::key_of(call);
    if (refused_.contains(key)) {
        return error_answer(codec::CellError::ref)->outcome;
    }
    const bool is_foreign = own_ != nullptr && !own_->formula->may_call(code);
    const Override not_own(own_, is_foreign ? nullptr : own_);
    const Override not_watched(watched_, is_foreign ? nullptr : watched_);
    if (own_ != nullptr && own_->observe) {
        own_->observe(call);
    }
    note_call(code, key);
    given = last && last->key == key && can_give(*last) ? last : nullptr;
    given = given || own_ == nullptr ? given : own_answer(code, key);
    given = given ? given : kept_answer(code, key);
    auto outcome = given ? given->outcome : nullptr;
    if (!given) {
        keeps_results_ = false;
        outcome = outcome_of(call, own_ != nullptr ? own_->may_defer : may_defer_ && !is_foreign);
        if (!outcome) {
            return nullptr;
        }
        if (own_ != nullptr) {
            ran_as_own_.insert(key);
        }
    }
    // A stored answer may be another cell's saved result.
    if (outcome->stands_in_for) {
        outcome = std::make_shared<const kernel::Outcome>(
            kernel::Outcome{.result = *outcome->stands_in_for, .remarks = outcome->remarks});
    }
    background_.note_answer(code, key, outcome);
    cell = !cell && own_ != nullptr ? std::optional(own_->formula->position()) : cell;
    if (auto saved = saved_.instead_of(code, key, *outcome, cell)) {
        outcome =
            given && given->outcome->stands_in_for && given->outcome->result == saved->result ? given->outcome : saved;
    }
    if (!given || given->outcome != outcome) {
        given = answers_.record(code, key, std::move(outcome), own_ != nullptr);
    }
    if (watched_ != nullptr) {
        watched_->push_back(given);
    }
    const bool shows_ref = own_ != nullptr && own_->shows_ref && own_->outermost == code &&
                           std::cmp_greater(std::ranges::count(*watched_, code, &Answer::code), own_->inner_twins);
    return (shows_ref ? error_answer(codec::CellError::ref) : given)->outcome;
}

bool Calls::can_give(const Answer& answer) const {
    const auto& remarks = answer.outcome->remarks;
    return answer.outcome->stands_in_for ||
           !runner_.is_stale_handle(remarks && remarks->is_held ? remarks->handle : answer.first_cell().text);
}

// Two Python cells can show the same and still have other variables.
bool Calls::can_give_to_any(const Answer& answer) const {
    return !(answer.outcome->remarks && answer.outcome->remarks->is_held) && can_give(answer);
}

AnswerPtr Calls::own_answer(CodeId code, kernel::CallKey key) {
    const auto offer = std::ranges::find_if(own_->offers, [&](const AnswerPtr& answer) {
        return (answer->key == key || (own_->offers_fit_any_arguments && answer->code == code)) && can_give(*answer);
    });
    if (offer != own_->offers.end()) {
        auto given = std::move(*offer);
        own_->offers.erase(offer);
        return given;
    }
    const auto* stored =
        own_->uses_store && (own_->is_only_user || !ran_as_own_.contains(key)) ? answers_.of_call(key) : nullptr;
    if (stored == nullptr || !can_give_to_any(*stored->latest)) {
        return nullptr;
    }
    const bool is_inner = !own_->formula->text.is_one_call || own_->outermost.value_or(code) != code;
    const bool is_its_own = !stored->varied_in_round && (is_inner || own_->is_only_user);
    return !stored->has_varied || is_its_own ? stored->latest : nullptr;
}

AnswerPtr Calls::kept_answer(CodeId code, kernel::CallKey key) {
    const auto* stored = keeps_results_ ? answers_.of_call(key) : nullptr;
    if (stored == nullptr || stored->has_varied || !can_give_to_any(*stored->latest)) {
        return nullptr;
    }
    // Volatile inputs may have led the cell back to an earlier call, whose result has another size.
    return answers_.record(code, key, stored->latest->outcome, own_ != nullptr);
}

OutcomePtr Calls::refuse(const std::string& message) {
    has_refused_ = true;
    auto outcome = std::make_shared<const kernel::Outcome>(kernel::Outcome::of_failure(message));
    if (watched_ != nullptr) {
        watched_->push_back(std::make_shared<const Answer>(0, 0, kernel::CallKey{}, outcome));
    }
    return outcome;
}

std::vector<AnswerPtr> Calls::as_own(OwnCalls own, const std::function<void()>& work) {
    const Override owning(own_, &own);
    return watching(work);
}

std::vector<AnswerPtr> Calls::watching(const std::function<void()>& work) {
    file_last_answer();
    std::vector<AnswerPtr> given;
    const Override watch(watched_, &given);
    work();
    return given;
}

void Calls::keeping_results(const std::function<void()>& work) {
    if (keeps_results_) {
        work();
        return;
    }
    const Override keeping(keeps_results_, true);
    work();
}

void Calls::refusing(std::set<kernel::CallKey> keys, const std::function<void()>& work) {
    const Override refuse_keys(refused_, std::move(keys));
    work();
}

void Calls::without_background(const std::function<void()>& work) {
    const Override waiting(may_defer_, false);
    work();
}

} // namespace pyforcalc::engine
