#include "calc/failures.hpp"

#include "calc/error_codes.hpp"
#include "calc/quiet_edit.hpp"

namespace pyforcalc::calc {
namespace {

// Calc doesn't say which cell makes a call, so the cell is made to repeat its calls.
std::optional<codec::Failure> explain(const Document& document, Evaluator& evaluator, const Formula& formula) {
    std::int32_t error = 0;
    const auto outcomes = evaluator.replay([&] {
        document.enter(formula);
        error = document.error_at(formula.block.first);
    });
    for (const auto& outcome : outcomes) {
        if (const auto* failure = std::get_if<codec::Failure>(&outcome->result)) {
            return *failure;
        }
    }
    if (error == parameter_list_error) {
        return codec::Failure{.message = "Calc did not call Python (Err:504): an argument holds an error"};
    }
    return std::nullopt;
}

} // namespace

std::vector<CellFailure> find_failures(const Document& document, Evaluator& evaluator) {
    auto formulas = document.python_formulas();
    std::erase_if(formulas, [&](const Formula& formula) { return document.error_at(formula.block.first) == 0; });
    const QuietEdit quiet(document);
    std::vector<CellFailure> failures;
    for (const auto& formula : formulas) {
        // Its precedents may have been re-entered, and their calls are not this cell's.
        evaluator.replay([&] { std::ignore = document.error_at(formula.block.first); });
        if (const auto failure = explain(document, evaluator, formula)) {
            failures.push_back({.address = document.name_of({.first = formula.block.first}),
                                .message = failure->message,
                                .traceback = failure->traceback});
        }
    }
    evaluator.replay([&] {
        for (const auto& formula : document.python_formulas()) {
            std::ignore = document.error_at(formula.block.first);
        }
    });
    return failures;
}

} // namespace pyforcalc::calc
