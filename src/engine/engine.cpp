#include "engine/engine.hpp"

#include "engine/python_cells.hpp"
#include "engine/settler.hpp"

#include <algorithm>

namespace pyforcalc::engine {

struct Engine::Steps : Parts {
    using Parts::Parts;

    Entries entries{*this};
    Binder binder{*this, entries};
    Explainer explainer{*this, entries, binder};
    Renewals renewals{*this, entries};
    Restorer restorer{*this, entries};
    Settler settler{*this, entries, explainer, renewals, binder, restorer};
};

Engine::Engine(Sheets& sheets, Runner& runner, Host& host) : steps_(std::make_unique<Steps>(sheets, runner, host)) {}

Engine::~Engine() = default;

OutcomePtr Engine::answer(codec::Call& call) {
    return steps_->calls.answer(call);
}

OutcomePtr Engine::answer_cell(const Position& position, codec::Call& call, bool has_links) {
    steps_->settler.look_at_changed_formulas_next();
    const auto* run = steps_->runs.find(position, id_of_code(call.code));
    const auto last = run != nullptr && run->may_be_given_again ? run->answer : nullptr;
    AnswerPtr given;
    auto outcome = steps_->calls.answer_cell(position, call, last, given);
    if (given) {
        steps_->runs.note(position, given, has_links);
    }
    return outcome;
}

VariablesOfCell Engine::variables_at(const Position& position) {
    auto variables = engine::variables_at(*steps_, position);
    if (variables.state == VariablesOfCell::State::unknown) {
        steps_->binder.note_news();
    }
    return variables;
}

void Engine::note_incomplete_formula() {
    steps_->settler.look_at_changed_formulas_next();
}

OutcomePtr Engine::refuse(const std::string& message) {
    return steps_->calls.refuse(message);
}

void Engine::note_placeholder() {
    steps_->background.note_placeholder();
}

bool Engine::accept_range(const Block& block, std::u16string_view handle, const std::function<bool()>& holds_error) {
    steps_->renewals.note_typed_read(block);
    if (steps_->background.may_hold_placeholder(handle, holds_error)) {
        steps_->background.note_placeholder();
        return false;
    }
    return true;
}

std::optional<std::string> Engine::error_message(const Position& position) {
    if (steps_->sheets.shown(position).error != 0 && has_waiting_cells()) {
        steps_->background.note_placeholder();
        return std::nullopt;
    }
    return steps_->explainer.message_now(position);
}

void Engine::note_edit() {
    steps_->calculation.note_edit();
    steps_->background.note_edit();
}

void Engine::note_loaded(const std::vector<Block>& reformatted, bool keeps_results) {
    if (keeps_results) {
        steps_->renewals.note_kept_results();
    }
    steps_->renewals.note_reformatted(reformatted);
    steps_->settler.note_loaded();
    steps_->binder.note_loaded();
    steps_->restorer.note_loaded(keeps_results);
}

void Engine::note_recalculation() {
    steps_->calculation.note_recalculation();
}

void Engine::note_main_loop_turn() {
    steps_->background.renew_allowance();
}

void Engine::settle() {
    steps_->settler.settle();
}

void Engine::settle_thoroughly() {
    if (steps_->sheets.calculates_automatically()) {
        steps_->calculation.compute_outdated();
    }
    settle();
}

bool Engine::is_settling() const {
    return steps_->settler.is_busy();
}

void Engine::forget_answers() {
    steps_->calls.file_last_answer();
    steps_->answers.retire_fresh(steps_->answers.next_serial());
    steps_->answers.end_round();
    steps_->runner.end_round();
}

std::vector<Position> Engine::spills() const {
    std::vector<Position> positions;
    for (const auto& [position, cell] : steps_->index.cells()) {
        if (cell.is_spill()) {
            positions.push_back(position);
        }
    }
    return positions;
}

std::map<Position, CallResults> Engine::inner_results() const {
    steps_->calls.file_last_answer();
    return steps_->restorer.inner_results();
}

bool Engine::has_had_calls() const {
    steps_->calls.file_last_answer();
    return steps_->answers.next_serial() > 1;
}

std::set<Lack> Engine::lacks_behind_saved_results() const {
    return steps_->saved.lacks();
}

std::map<Position, codec::Failure> Engine::saved_results() const {
    return steps_->saved.reasons();
}

bool Engine::has_waiting_cells() const {
    return steps_->background.is_busy();
}

void Engine::poll() {
    steps_->settler.read_everything_next();
    steps_->background.poll();
}

std::chrono::milliseconds Engine::time_to_next_poll() const {
    return steps_->background.time_to_next_poll();
}

void Engine::finish_waiting(bool shows_progress) {
    if (has_waiting_cells()) {
        steps_->settler.read_everything_next();
        steps_->background.finish(shows_progress);
    }
}

bool Engine::using_every_core(const std::function<void()>& calculate) {
    const bool has_shared = steps_->background.using_every_core(calculate);
    if (has_shared) {
        steps_->settler.read_everything_next();
    }
    return has_shared;
}

void Engine::forget_waiting() {
    steps_->background.forget_calls();
    steps_->settler.note_new_worker();
    steps_->saved.note_none_shown();
}

std::vector<CellFailure> Engine::failures(Failures which) {
    std::vector<CellFailure> failures;
    examine([&](const CallsOf&) { failures = steps_->explainer.failures(which); });
    return failures;
}

std::vector<CellNote> Engine::notes() {
    settle();
    std::vector<CellNote> notes;
    if (has_had_notes(std::nullopt)) {
        examine([&](const CallsOf&) { notes = steps_->explainer.notes(); });
    }
    return notes;
}

void Engine::examine(const std::function<void(const CallsOf&)>& work) {
    settle();
    steps_->settler.examine([&] {
        work([&](const Position& position, const ObserveCall& observe) {
            auto* cell = steps_->index.find(position);
            return cell != nullptr ? steps_->explainer.calls_of(*cell, observe) : std::vector<AnswerPtr>();
        });
    });
    settle();
}

CellReport Engine::report(const Formula& formula, const CountUses& uses) {
    return steps_->explainer.report(formula, uses);
}

bool Engine::has_had_notes(std::optional<CodeId> code) const {
    steps_->calls.file_last_answer();
    if (!steps_->binder.hints().notes().empty()) {
        return true;
    }
    return code
               ? steps_->answers.of_code(*code).has_had_notes
               : std::ranges::any_of(steps_->answers.codes(), [](const auto& any) { return any.second.has_had_notes; });
}

BoundDraft Engine::draft(const Position& position, const kernel::CodeNames& names, const kernel::Remarks* last_run) {
    return steps_->binder.draft(position, names, last_run);
}

std::vector<AnswerPtr> Engine::failures_since(Serial& serial) {
    steps_->calls.file_last_answer();
    std::vector<AnswerPtr> failures;
    for (const auto& [code, known] : steps_->answers.codes()) {
        if (known.latest_failure && known.latest_failure->serial >= serial) {
            failures.push_back(known.latest_failure);
        }
    }
    serial = steps_->answers.next_serial();
    return failures;
}

AnswerPtr Engine::enter_again(const Position& position) {
    AnswerPtr answer;
    steps_->settler.edit_cells({position}, [&](PyCell& cell) {
        steps_->entries.enter(cell, cell.formula, Entries::Giving::own_answers);
        answer = cell.answer;
    });
    return answer;
}

void Engine::calculate_again(const Position& position) {
    steps_->settler.edit_cells({position}, [&](PyCell& cell) {
        cell.obstacle.reset();
        cell.is_explained = true;
        steps_->entries.enter(cell, cell.formula, Entries::Giving::nothing, {}, Entries::Waiting::allowed);
    });
}

void Engine::keeping_results(const std::function<void()>& work) {
    steps_->calls.keeping_results(work);
}

AnswerPtr Engine::compute_entered(const std::vector<Position>& positions) {
    AnswerPtr last;
    steps_->settler.edit_cells(positions, [&](PyCell& cell) {
        steps_->entries.compute_entered(cell);
        last = cell.answer;
    });
    return last;
}

void Engine::compute_outdated() {
    steps_->calculation.compute_outdated();
}

void Engine::with_autocalculate(const std::function<void()>& work) {
    steps_->calculation.force(work);
}

} // namespace pyforcalc::engine
