#pragma once

#include "calc/uno.hpp"
#include "kernel/journal.hpp"
#include "kernel/kernel.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <functional>

namespace pyforcalc::calc {

class Office;

// Answers one workbook's Python calls: by running the code or, while we re-enter formulas ourselves, from the journal.
class Evaluator {
public:
    Evaluator(Office& office, const Reference<css::beans::XPropertySet>& document);

    Any python(const Any& code, const Sequence<Any>& data);

    // Runs `work`, which makes Calc repeat calls that it has made before. Returns their outcomes, in order.
    std::vector<kernel::OutcomePtr> replay(const std::function<void()>& work);

    void after_each_run(std::function<void()> report) { report_run_ = std::move(report); }
    void stop() { kernel_.stop(); }

private:
    kernel::OutcomePtr answer(const Any& code, const Sequence<Any>& data);
    codec::Call call_from(const Any& code, const Sequence<Any>& data);

    Office& office_;
    Reference<css::beans::XPropertySet> document_;
    kernel::Kernel kernel_;
    kernel::Journal journal_;
    std::vector<kernel::OutcomePtr>* replayed_ = nullptr;
    std::function<void()> report_run_;
};

} // namespace pyforcalc::calc
