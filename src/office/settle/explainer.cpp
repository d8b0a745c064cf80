#include "office/settle/explainer.hpp"

#include "office/error_codes.hpp"
#include "office/settle/attribution.hpp"
#include "office/settle/cell_calls.hpp"
#include "office/settle/obstacles.hpp"
#include "office/settle/python_names.hpp"
#include "office/strings.hpp"

#include <algorithm>

namespace pyforcalc::calc {
namespace {

constexpr const char* error_in_argument =
    "Calc did not call Python (Err:504): a range holds an error. Pass it through PY.RANGE.";
constexpr const char* never_called = "Calc did not call Python: an argument is an error, or the formula is in a circle";

} // namespace

std::string Explainer::message_now(const Position& position) {
    const auto formula = document_.formula_at(position);
    if (!formula || !calls_python(formula->text)) {
        return {};
    }
    const auto cell = PythonCell::of(document_, *formula, false);
    const auto error = document_.error_at(cell.position());
    if (const auto message = blocked_.message_at(cell.position());
        message && error == calc_code_of(codec::CellError::ref)) {
        return *message;
    }
    if (error == 0 && cell.text.is_one_call) {
        return {};
    }
    if (const auto answer = answers_.find(cell.position()); answer != answers_.end()) {
        return answer->second;
    }
    const auto likeliest = guess(cell);
    if (error != 0 || may_hide_a_failure(cell)) {
        questions_.emplace_back(document_, cell.position());
    }
    return likeliest ? likeliest->message : "";
}

void Explainer::answer_questions() {
    for (const auto& question : std::exchange(questions_, {})) {
        const auto formula = document_.formula_at(question.position());
        if (formula && !answers_.contains(formula->block.first) && calls_python(formula->text)) {
            // The entry is what has PY.ERROR computed again.
            const auto failure = explain(PythonCell::of(document_, *formula), true).failure;
            answers_[formula->block.first] = failure ? failure->message : "";
        }
    }
}

std::vector<CellFailure> Explainer::failures(Failures which) {
    std::vector<CellFailure> failures;
    for (const auto& cell : cells_reaching_python(document_)) {
        const bool shows_error = document_.error_at(cell.position()) != 0;
        if (!shows_error && (which == Failures::shown || !cell.runs_code() || !may_hide_a_failure(cell))) {
            continue;
        }
        const auto address = document_.name_of({.first = cell.position()});
        if (const auto [failure, has_called] = explain(cell, false); failure) {
            failures.push_back({.address = address, .message = failure->message, .traceback = failure->traceback});
        } else if (which == Failures::all && shows_error && cell.runs_code() && !has_called) {
            failures.push_back({.address = address, .message = never_called, .traceback = {}, .is_own = false});
        }
    }
    return failures;
}

Explainer::Explanation Explainer::explain(const PythonCell& cell, bool enters_again) {
    if (const auto message = blocked_.message_at(cell.position())) {
        return {.failure = codec::Failure{.message = *message}};
    }
    if (is_frozen(document_, cell.formula)) {
        return {.failure = guess(PythonCell::of(document_, cell.formula))};
    }
    const auto calls = enters_again ? probe(document_, evaluator_, cell) : calls_of(document_, evaluator_, cell);
    for (const auto& call : calls) {
        if (const auto* failure = std::get_if<codec::Failure>(&call.outcome->result)) {
            return {.failure = *failure};
        }
    }
    if (document_.error_at(cell.position()) == parameter_list_error) {
        return {.failure = codec::Failure{.message = error_in_argument}};
    }
    return {.has_called = !calls.empty()};
}

bool Explainer::may_hide_a_failure(const PythonCell& cell) const {
    const auto is_unknown = [](const auto& code) { return !code; };
    return !cell.text.is_one_call && (cell.uses_python_name || std::ranges::any_of(cell.codes, is_unknown) ||
                                      evaluator_.has_refused() || guess(cell));
}

std::optional<codec::Failure> Explainer::guess(const PythonCell& cell) const {
    if (document_.error_at(cell.position()) == parameter_list_error) {
        return codec::Failure{.message = error_in_argument};
    }
    for (const auto& code : cell.codes) {
        if (const auto* failure = code ? evaluator_.latest_failure(*code) : nullptr) {
            return *failure;
        }
    }
    return std::nullopt;
}

} // namespace pyforcalc::calc
