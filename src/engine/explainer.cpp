#include "engine/explainer.hpp"

#include "engine/error_codes.hpp"
#include "engine/python_cells.hpp"
#include "engine/trace.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

constexpr const char* error_in_argument =
    "Calc did not call Python (Err:504): a range holds an error. Pass it through PY.RANGE.";
constexpr const char* never_called = "Calc did not call Python: an argument is an error, or the formula is in a circle";

constexpr const char* misused_cell =
    "PY.CELL takes its code in quotes, and 1 after it for an object; the code reads cells "
    "with xl. If a later version of Python for Calc wrote the formula, it needs that one.";
constexpr const char* unbound_cell =
    "The Python cell has not been given its references: that needs a formula which can be edited";

std::string words_for_blocked(const PyCell& cell) {
    const auto shape = cell.answer->demand.shape;
    return "The " + std::to_string(shape.rows) + "×" + std::to_string(shape.columns) +
           " result can't spill: " + cell.obstacle->words;
}

codec::Failure as_reason_for_saved_result(codec::Failure failure) {
    failure.message.insert(0, "It shows the result saved in the file, since it can't be computed here. ");
    return failure;
}

// Equal calls share their place in the store, and all failures look alike.
bool can_be_shown(const PyFormula& cell, const Answers::OfCall& stored, const Shown& shown, bool is_outermost) {
    if (!is_outermost || !cell.text.is_one_call) {
        return !stored.varied_in_round || shown.error == 0;
    }
    return stored.latest->face == face_of(shown) && (shown.error == 0 || !stored.varied_in_round);
}

} // namespace

const PyCell* Explainer::blocked_cell(const Position& position, const Shown& shown) const {
    const auto* cell = parts_.index.find(position);
    return cell != nullptr && cell->obstacle && shown.error == calc_code_of(codec::CellError::ref) ? cell : nullptr;
}

// With `observe`, all of them. Without, those after the first failure may be missing.
std::optional<std::vector<AnswerPtr>> Explainer::known_calls(const PyFormula& cell, const Shown& shown,
                                                             const ObserveCall& observe) const {
    parts_.calls.file_last_answer();
    if (auto own = observe ? nullptr : own_answer_of(parts_, cell, shown)) {
        return std::vector{std::move(own)};
    }
    if (const auto* known = observe ? nullptr : parts_.index.find(cell.position());
        known != nullptr && known->calls && known->formula == cell.formula && parts_.index.is_current(*known) &&
        (known->answer ? !cell.text.is_one_call || known->answer->face == face_of(shown) : shown.error == 0) &&
        !known->calls->empty()) {
        return known->calls;
    }
    if (cell.name_runs_code || cell.text.calls.empty()) {
        return std::nullopt;
    }
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
    std::vector<AnswerPtr> calls;
    for (const auto& step : trace.steps) {
        if (step.stored == nullptr || cell.text.calls[calls.size()].may_be_skipped ||
            !can_be_shown(cell, *step.stored, shown, &step == trace.outermost(cell))) {
            return std::nullopt;
        }
        calls.push_back(step.stored->latest);
    }
    const bool has_failed = !observe && !calls.empty() && calls.back()->failure() != nullptr;
    if (!has_failed && calls.size() + (trace.error_cell ? 1 : 0) < cell.text.calls.size()) {
        return std::nullopt;
    }
    for (const auto& step : observe ? std::span(trace.steps) : std::span<const Trace::Step>()) {
        observe(step.call);
    }
    return calls;
}

std::vector<AnswerPtr> Explainer::calls_of(PyCell& cell, const ObserveCall& observe) {
    if (auto calls = known_calls(cell, parts_.sheets.shown(cell.position()), observe)) {
        return std::move(*calls);
    }
    if (parts_.sheets.is_frozen(cell.formula)) {
        return likeliest_failures(cell);
    }
    parts_.index.forget_unless_current(cell);
    entries_.enter(cell, cell.formula, Entries::Giving::own_answers, observe);
    // It spares a failed cell another entry when it is next asked about.
    cell.is_explained = std::ranges::any_of(cell.calls.value(), &Answer::failure);
    return *cell.calls;
}

// Where no code of the cell's own has run.
std::optional<codec::Failure> Explainer::fault_in_formula(const PyFormula& cell, const Shown& shown) const {
    if (shown.error == 0) {
        return std::nullopt;
    }
    if (std::ranges::count(cell.text.calls, &own::cell, &CallSite::function) != 0) {
        const auto* site = cell.text.python_cell();
        const auto stored = site != nullptr ? PythonCell::of(cell.formula.text, *site) : std::nullopt;
        if (!stored) {
            return codec::Failure{.message = site == nullptr ? "A formula can hold only one PY.CELL" : misused_cell};
        }
        if (stored->own_address.empty()) {
            return binder_.hindrance_to(cell.position()).value_or(codec::Failure{.message = unbound_cell});
        }
        if (shown.error == circular_reference_error) {
            return codec::Failure{.message = "It is in a circle (Err:522): a cell that it reads needs this one"};
        }
    }
    auto fault = fault_in_references(parts_.sheets, cell);
    return fault ? std::optional(codec::Failure{.message = std::move(*fault)}) : std::nullopt;
}

codec::Failure Explainer::as_told(const PyFormula& cell, codec::Failure failure) const {
    if (const auto hint = binder_.hints().hint_for(cell.position(), failure.message); !hint.empty()) {
        failure.message += (failure.message.ends_with('?') ? " " : ". ") + hint;
    }
    return {.message = with_addresses(cell, failure.message), .traceback = with_addresses(cell, failure.traceback)};
}

OutcomePtr Explainer::as_told(const PyFormula& cell, const OutcomePtr& outcome) const {
    const auto* failure = std::get_if<codec::Failure>(&outcome->result);
    const auto& of_names = binder_.hints().notes();
    if (cell.text.python_cell() == nullptr || (failure == nullptr && !of_names.contains(cell.position()) &&
                                               (!outcome->remarks || outcome->remarks->notes.empty()))) {
        return outcome;
    }
    auto told = *outcome;
    if (failure != nullptr) {
        told.result = as_told(cell, *failure);
    } else {
        auto remarks = outcome->remarks ? *outcome->remarks : kernel::Remarks{};
        for (auto& note : remarks.notes) {
            note = with_addresses(cell, note);
        }
        if (of_names.contains(cell.position())) {
            remarks.notes.push_back(of_names.at(cell.position()));
        }
        told.remarks = std::make_shared<const kernel::Remarks>(std::move(remarks));
    }
    return std::make_shared<const kernel::Outcome>(std::move(told));
}

std::optional<codec::Failure> Explainer::failure_among(const PyFormula& cell, const std::vector<AnswerPtr>& calls,
                                                       const Shown& shown) const {
    if (const auto failed = std::ranges::find_if(calls, &Answer::failure); failed != calls.end()) {
        return as_told(cell, *(*failed)->failure());
    }
    return shown.error == parameter_list_error ? std::optional(codec::Failure{.message = error_in_argument})
                                               : std::nullopt;
}

std::vector<AnswerPtr> Explainer::likeliest_failures(const PyFormula& cell) const {
    std::vector<AnswerPtr> failures;
    for (const auto& code : cell.codes) {
        if (const auto failure = code ? parts_.answers.of_code(*code).latest_failure : nullptr) {
            failures.push_back(failure);
        }
    }
    return failures;
}

bool Explainer::may_hide_a_failure(const PyFormula& cell) const {
    return !cell.text.is_one_call &&
           (cell.name_runs_code || std::ranges::count(cell.codes, std::optional<CodeId>()) > 0 ||
            parts_.calls.has_refused() || !likeliest_failures(cell).empty());
}

std::string Explainer::message_now(const Position& position) {
    auto formula = parts_.sheets.formula_at(position);
    if (!formula || !calls_python(formula->text)) {
        return {};
    }
    const auto cell = PyFormula::of(std::move(*formula));
    const auto shown = parts_.sheets.shown(cell.position());
    parts_.calls.file_last_answer();
    if (const auto* blocked = blocked_cell(cell.position(), shown)) {
        return words_for_blocked(*blocked);
    }
    if (auto fault = fault_in_formula(cell, shown)) {
        return std::move(fault->message);
    }
    if (const auto reason = parts_.saved.reason_at(cell.position())) {
        return as_reason_for_saved_result(as_told(cell, *reason)).message;
    }
    if (shown.error == 0 && !may_hide_a_failure(cell)) {
        return {};
    }
    auto calls = known_calls(cell, shown);
    if (!calls) {
        // The entry that answers a question may be followed by edits of ours that compute the cell again.
        constexpr int most_answers = 2;
        const auto* earlier = parts_.index.find(cell.position());
        const auto times = times_answered_.contains(cell.position()) ? times_answered_.at(cell.position()) : 0;
        const bool is_answered = times > 0 && earlier != nullptr && earlier->calls;
        calls = is_answered ? *earlier->calls : likeliest_failures(cell);
        if (times < most_answers && !(is_answered && parts_.index.is_current(*earlier))) {
            questions_.push_back(parts_.sheets.track({.first = cell.position()}));
        }
    }
    const auto failure = failure_among(cell, *calls, shown);
    return failure ? failure->message : "";
}

void Explainer::answer_questions() {
    std::set<Position> positions;
    for (const auto& question : std::exchange(questions_, {})) {
        positions.insert(question->position());
    }
    for (const auto& position : positions) {
        auto* cell = parts_.index.find(position);
        if (cell != nullptr && !parts_.sheets.is_frozen(cell->formula)) {
            parts_.index.forget_unless_current(*cell);
            ++times_answered_[position];
            entries_.enter(*cell, cell->formula, Entries::Giving::own_answers);
            cell->is_explained = true;
        }
    }
}

std::vector<CellFailure> Explainer::failures(Failures which) {
    std::vector<CellFailure> failures;
    const auto saved = parts_.saved.reasons();
    for (auto& [position, cell] : parts_.index.cells()) {
        if (const auto reason = saved.find(position); reason != saved.end()) {
            const auto [message, traceback] = as_reason_for_saved_result(as_told(cell, reason->second));
            failures.push_back({parts_.sheets.name_of({.first = position}), message, traceback});
            continue;
        }
        const auto shown = parts_.sheets.shown(position);
        if (shown.error == 0 && (which == Failures::shown || !cell.runs_code() || !may_hide_a_failure(cell))) {
            continue;
        }
        const auto address = parts_.sheets.name_of({.first = position});
        if (blocked_cell(position, shown) != nullptr) {
            failures.push_back({.address = address, .message = words_for_blocked(cell), .traceback = {}});
            continue;
        }
        if (const auto fault = fault_in_formula(cell, shown)) {
            failures.push_back({.address = address, .message = fault->message, .traceback = fault->traceback});
            continue;
        }
        // A formula that only shows another cell's message has no calls to look at.
        const auto calls = cell.runs_code() || cell.may_show_handle() ? calls_of(cell) : std::vector<AnswerPtr>();
        if (const auto failure = failure_among(cell, calls, shown)) {
            failures.push_back({.address = address, .message = failure->message, .traceback = failure->traceback});
        } else if (which == Failures::all && shown.error != 0 && cell.runs_code() && calls.empty()) {
            failures.push_back({.address = address, .message = never_called, .traceback = {}, .is_own = false});
        }
    }
    return failures;
}

std::vector<CellNote> Explainer::notes() {
    const bool has_any =
        std::ranges::any_of(parts_.answers.codes(), [](const auto& code) { return code.second.has_had_notes; });
    const auto may_have_notes = [&](const std::optional<CodeId>& code) {
        return code ? parts_.answers.of_code(*code).has_had_notes : has_any;
    };
    std::vector<CellNote> notes;
    for (auto& [position, cell] : parts_.index.cells()) {
        if (const auto note = binder_.hints().notes().find(position); note != binder_.hints().notes().end() &&
                                                                      cell.text.python_cell() != nullptr &&
                                                                      parts_.sheets.shown(position).error == 0) {
            notes.push_back({.address = parts_.sheets.name_of({.first = position}), .text = note->second});
        }
        if (std::ranges::none_of(cell.codes, may_have_notes) || fault_in_formula(cell, parts_.sheets.shown(position))) {
            continue;
        }
        for (const auto& call : calls_of(cell)) {
            for (const auto& text :
                 call->outcome->remarks ? call->outcome->remarks->notes : std::vector<std::string>()) {
                notes.push_back(
                    {.address = parts_.sheets.name_of({.first = position}), .text = with_addresses(cell, text)});
            }
        }
    }
    return notes;
}

// By code and by what the cell shows, where that leaves no doubt.
AnswerPtr Explainer::only_likely_answer(const PyFormula& cell, CodeId code, const Shown& shown,
                                        std::size_t uses) const {
    auto answers = parts_.answers.with_code(code);
    // With fewer answers than uses, this cell's may be one of those that are missing.
    if (answers.empty() || answers.size() < uses || (uses > 1 && (shown.error != 0 || !cell.text.is_one_call))) {
        return nullptr;
    }
    const auto newest = std::ranges::max(answers, {}, &Answer::serial);
    if (uses == 1) {
        return !cell.text.is_one_call || newest->face == face_of(shown) ? newest : nullptr;
    }
    std::erase_if(answers, [&](const auto& answer) { return answer->face != face_of(shown); });
    const auto is_like_first = [&](const AnswerPtr& answer) {
        const auto& first = *answers.front()->outcome;
        return answer->outcome->output == first.output && answer->outcome->result == first.result;
    };
    return !answers.empty() && std::ranges::all_of(answers, is_like_first) ? answers.front() : nullptr;
}

CellReport Explainer::report(const Formula& formula, const CountUses& uses) {
    const auto cell = PyFormula::of(formula);
    if (cell.text.calls.empty()) {
        return {};
    }
    const auto shown = parts_.sheets.shown(cell.position());
    parts_.calls.file_last_answer();
    // Reading more would make moving the cursor slow.
    constexpr std::uint64_t most_cells = 200'000;
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell, most_cells);
    const bool has_failed =
        !trace.steps.empty() && trace.steps.back().stored != nullptr && trace.steps.back().stored->latest->failure();
    const auto* last = has_failed || trace.outermost(cell) != nullptr ? &trace.steps.back() : nullptr;
    const auto site = trace.error_cell ? trace.steps.size() : (has_failed ? trace.steps.size() : cell.codes.size()) - 1;
    CellReport report{.code = written_code(parts_.sheets, cell, cell.text.calls[site]), .error_cell = trace.error_cell};
    const auto stored = PythonCell::of(formula.text, cell.text.calls[site]);
    report.code = stored ? stored->written_code() : report.code;
    if (auto fault = fault_in_formula(cell, shown)) {
        report.outcome = std::make_shared<const kernel::Outcome>(std::move(*fault));
        return report;
    }
    if (const auto reason = parts_.saved.reason_at(cell.position())) {
        report.shows_saved_result_for = as_told(cell, *reason);
        return report;
    }
    auto answer = own_answer_of(parts_, cell, shown);
    const auto* known = parts_.index.find(cell.position());
    if (blocked_cell(cell.position(), shown) != nullptr) {
        answer = known->answer;
        report.obstacle = known->obstacle->words;
    } else if (answer || trace.error_cell) {
        // Nothing more can be learnt.
    } else if (known != nullptr && known->formula == formula && known->calls && !known->calls->empty() &&
               parts_.index.is_current(*known)) {
        const auto failed = std::ranges::find_if(*known->calls, &Answer::failure);
        answer = failed != known->calls->end() ? *failed : known->calls->back();
    } else if (last != nullptr) {
        const bool is_shown =
            last->stored != nullptr && can_be_shown(cell, *last->stored, shown, last == trace.outermost(cell));
        answer = is_shown ? last->stored->latest : nullptr;
    } else if (const auto count =
                   report.code && uses ? uses(id_of_code(stored ? stored->code : *report.code)) : std::nullopt) {
        answer = only_likely_answer(cell, id_of_code(stored ? stored->code : *report.code), shown, *count);
    }
    report.outcome = answer ? as_told(cell, answer->outcome) : nullptr;
    return report;
}

} // namespace pyforcalc::engine
