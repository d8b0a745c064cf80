#include "calc/workbook.hpp"

#include "calc/office.hpp"
#include "calc/scoped.hpp"

namespace pyforcalc::calc {

Workbook::Workbook(Office& office, const Reference<css::beans::XPropertySet>& document)
    : document_(document), session_(office, document), evaluator_(session_) {}

OUString Workbook::error_message(const Reference<css::table::XCellRange>&) {
    return {};
}
void Workbook::settle() {}
void Workbook::adopt_saved_results() {}
void Workbook::reset() {
    session_.stop();
    document_.calculate_all();
}

void Workbook::recalculate(const std::function<void(std::size_t calls_done)>& progress) {
    std::size_t calls_done = 0;
    evaluator_.after_each_run([&] { progress(++calls_done); });
    const AtExit stop_counting([&] { evaluator_.after_each_run({}); });
    document_.calculate_all();
}

std::vector<CellFailure> Workbook::failures() {
    return find_failures(document_, evaluator_);
}

void Workbook::close() {
    session_.stop();
}

} // namespace pyforcalc::calc
