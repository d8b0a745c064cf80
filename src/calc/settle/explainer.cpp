#include "calc/settle/explainer.hpp"

#include "calc/error_codes.hpp"
#include "calc/settle/attribution.hpp"
#include "calc/settle/obstacles.hpp"
#include "calc/strings.hpp"

#include <algorithm>

namespace pyforcalc::calc {
namespace {

constexpr const char* error_in_argument =
    "Calc did not call Python (Err:504): a range holds an error. Pass it through PY.RANGE.";

} // namespace

std::string Explainer::message_now(const Position& position) {
    const auto formula = document_.formula_at(position);
    if (!formula || !calls_python(view_of(formula->text))) {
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
    const bool knows_all_code = std::ranges::all_of(cell.codes, [](const auto& code) { return code.has_value(); });
    if (likeliest || error != 0 || !knows_all_code || evaluator_.has_refused()) {
        questions_.emplace_back(document_, cell.position());
    }
    return likeliest ? likeliest->message : "";
}

void Explainer::answer_questions() {
    for (const auto& question : std::exchange(questions_, {})) {
        const auto formula = document_.formula_at(question.position());
        if (formula && !answers_.contains(formula->block.first) && calls_python(view_of(formula->text))) {
            const auto failure = explain(PythonCell::of(document_, *formula));
            answers_[formula->block.first] = failure ? failure->message : "";
        }
    }
}

std::vector<CellFailure> Explainer::all_failures() {
    std::vector<CellFailure> failures;
    for (auto& formula : document_.python_formulas()) {
        if (document_.error_at(formula.block.first) == 0) {
            continue;
        }
        const auto cell = PythonCell::of(document_, std::move(formula));
        if (const auto failure = explain(cell)) {
            failures.push_back({.address = document_.name_of({.first = cell.position()}),
                                .message = failure->message,
                                .traceback = failure->traceback});
        }
    }
    return failures;
}

std::optional<codec::Failure> Explainer::explain(const PythonCell& cell) {
    if (const auto message = blocked_.message_at(cell.position())) {
        return codec::Failure{.message = *message};
    }
    if (is_frozen(document_, cell.formula)) {
        return guess(cell);
    }
    for (const auto& call : probe(document_, evaluator_, cell)) {
        if (const auto* failure = std::get_if<codec::Failure>(&call.outcome->result)) {
            return *failure;
        }
    }
    if (document_.error_at(cell.position()) == parameter_list_error) {
        return codec::Failure{.message = error_in_argument};
    }
    return std::nullopt;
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
