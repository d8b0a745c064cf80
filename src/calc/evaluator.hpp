#pragma once

#include "calc/session.hpp"
#include "kernel/journal.hpp"
#include "kernel/kernel.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <functional>

namespace pyforcalc::calc {

class Office;

// Answers one workbook's Python calls: by running the code or, while we re-enter formulas ourselves, from the journal.
class Evaluator {
public:
    explicit Evaluator(Session& session) : session_(session) {}

    Any python(const Any& code, const Sequence<Any>& data) { return evaluate(code, data, false); }
    Any object(const Any& code, const Sequence<Any>& data) { return evaluate(code, data, true); }
    Any range(const Reference<css::table::XCellRange>& reference) { return Any(session_.hold_range(reference)); }
    Any last_texts() { return {}; }
    Any last_numbers() { return {}; }

    // Runs `work`, which makes Calc repeat calls that it has made before. Returns their outcomes, in order.
    std::vector<kernel::OutcomePtr> replay(const std::function<void()>& work);

    void after_each_run(std::function<void()> report) { report_run_ = std::move(report); }

private:
    Any evaluate(const Any& code, const Sequence<Any>& data, bool keeps_result);
    kernel::OutcomePtr answer(const codec::Call& call);

    Session& session_;
    kernel::Journal journal_;
    std::vector<kernel::OutcomePtr>* replayed_ = nullptr;
    std::function<void()> report_run_;
};

} // namespace pyforcalc::calc
