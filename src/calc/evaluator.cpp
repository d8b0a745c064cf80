#include "calc/evaluator.hpp"

#include "calc/from_calc.hpp"
#include "calc/office.hpp"
#include "calc/scoped.hpp"
#include "calc/to_calc.hpp"

namespace pyforcalc::calc {

Any Evaluator::evaluate(const Any& code, const Sequence<Any>& data, bool keeps_result) {
    kernel::OutcomePtr outcome;
    if (const auto error = error_of([&] { outcome = answer(session_.call_from(code, data, keeps_result)); })) {
        outcome = std::make_shared<kernel::Outcome>(kernel::Outcome::of_failure(*error));
    }
    if (replayed_ != nullptr) {
        replayed_->push_back(outcome);
    }
    return to_calc(outcome->result);
}

std::vector<kernel::OutcomePtr> Evaluator::replay(const std::function<void()>& work) {
    std::vector<kernel::OutcomePtr> outcomes;
    const Override replaying(replayed_, &outcomes);
    work();
    return outcomes;
}

kernel::OutcomePtr Evaluator::answer(const codec::Call& call) {
    const auto key = kernel::key_of(call);
    if (auto known = replayed_ != nullptr ? journal_.latest(key) : nullptr) {
        return known;
    }
    auto outcome = std::make_shared<const kernel::Outcome>(session_.run(call));
    journal_.record(call.code, key, outcome);
    if (report_run_) {
        report_run_();
    }
    return outcome;
}

} // namespace pyforcalc::calc
