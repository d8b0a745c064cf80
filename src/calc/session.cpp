#include "calc/session.hpp"

#include "calc/from_calc.hpp"
#include "calc/office.hpp"

namespace pyforcalc::calc {

Session::Session(Office& office, const Reference<css::beans::XPropertySet>& document)
    : office_(office), document_(document), kernel_(office.package()) {}

codec::Call Session::call_from(const Any& code, const Sequence<Any>& data, bool keeps_result) {
    std::uint64_t cells = 0;
    for (const auto& argument : items(data)) {
        cells += count_cells(argument);
    }
    kernel::check_cells_in(cells, office_.settings().limits);
    codec::Call call{.code = code_from(code), .null_date = null_date_of(document_), .keeps_result = keeps_result};
    for (const auto& argument : items(data)) {
        call.arguments.push_back({.address = {}, .grid = grid_from(argument)});
    }
    return call;
}

kernel::Outcome Session::run(const codec::Call& call) {
    if (call.keeps_result) {
        throw kernel::Refusal("PY.OBJECT is not available yet");
    }
    return kernel_.run(call, office_.settings());
}

OUString Session::hold_range(const Reference<css::table::XCellRange>& /*range*/) {
    throw kernel::Refusal("PY.RANGE is not available yet");
}

bool Session::is_stale_handle(std::u16string_view /*text*/) const {
    return false;
}

bool Session::take_handle_news() {
    return false;
}

void Session::keep_only(const std::set<std::u16string>& /*texts*/) {}

void Session::stop() {
    kernel_.stop();
}

} // namespace pyforcalc::calc
