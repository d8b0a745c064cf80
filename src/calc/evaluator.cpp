#include "calc/evaluator.hpp"

#include "calc/from_calc.hpp"
#include "calc/office.hpp"
#include "calc/scoped.hpp"
#include "calc/to_calc.hpp"

namespace pyforcalc::calc {

Evaluator::Evaluator(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), kernel_(office.package()) {}

Any Evaluator::python(const Any& code, const Sequence<Any>& data) {
    kernel::OutcomePtr outcome;
    if (const auto error = error_of([&] { outcome = answer(code, data); })) {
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

kernel::OutcomePtr Evaluator::answer(const Any& code, const Sequence<Any>& data) {
    const auto call = call_from(code, data);
    const auto key = kernel::key_of(call);
    if (auto known = replayed_ != nullptr ? journal_.latest(key) : nullptr) {
        return known;
    }
    auto outcome = std::make_shared<const kernel::Outcome>(kernel_.run(call, office_.settings()));
    journal_.record(call.code, key, outcome);
    if (report_run_) {
        report_run_();
    }
    return outcome;
}

codec::Call Evaluator::call_from(const Any& code, const Sequence<Any>& data) {
    std::uint64_t cells = 0;
    for (const auto& argument : items(data)) {
        cells += count_cells(argument);
    }
    kernel::check_cells_in(cells, office_.settings().limits);
    codec::Call call{.code = code_from(code), .null_date = null_date_of(document_)};
    for (const auto& argument : items(data)) {
        call.arguments.push_back({.address = {}, .grid = grid_from(argument)});
    }
    return call;
}

} // namespace pyforcalc::calc
