#include "inspect/sources.hpp"

#include "codec/egress.hpp"
#include "inspect/inspect.hpp"
#include "inspect/unknown_names.hpp"
#include "office/from_calc.hpp"
#include "office/settle/call_arguments.hpp"
#include "office/settle/cell_calls.hpp"
#include "office/settle/obstacles.hpp"
#include "office/settle/python_names.hpp"
#include "office/strings.hpp"
#include "office/trial.hpp"

#include <com/sun/star/sheet/XCellRangeData.hpp>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {

std::vector<CellFailure> all_failures_in(Workbook& workbook, Failures which) {
    auto failures = workbook.failures(which);
    std::ranges::move(find_unknown_python_names(workbook.document()), std::back_inserter(failures));
    return failures;
}

audit::AskPython start_auditor(Office& office, Workbook& workbook, kernel::IsCancelled is_cancelled) {
    const auto trial = std::make_shared<Trial>(
        office, workbook,
        TrialRequest{.code = {}, .is_trusted = workbook.session().is_trusted(), .initialization = u""});
    return [trial, is_cancelled = std::move(is_cancelled)](const audit::Json& request) {
        const auto text = from_utf8(request.dump(-1, ' ', false, audit::Json::error_handler_t::replace));
        const auto outcome = trial->ask({.service = u"audit", .text = std::u16string(view_of(text))}, is_cancelled);
        // A cancelled anchor is no broken one.
        if (is_cancelled()) {
            throw std::runtime_error("The call was cancelled");
        }
        if (const auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
            throw audit::PythonLost(to_utf8(from_utf8(failure->message)));
        }
        return audit::parse_shallow(to_utf8(from_utf16(codec::first_shown(outcome.result).text)));
    };
}

std::vector<PythonCell> cells_that_run_code(const Document& document) {
    auto cells = cells_reaching_python(document);
    std::erase_if(cells, [](const PythonCell& cell) { return !cell.runs_code(); });
    return cells;
}

std::vector<std::optional<std::u16string>> written_codes(const Document& document, const PythonCell& cell) {
    std::vector<std::optional<std::u16string>> codes;
    for (const auto& call : cell.text.calls) {
        auto& code = codes.emplace_back(literal_of(call.code_argument));
        // Cells that hold no code leave it unknown.
        error_of([&] {
            const auto cells = code ? std::nullopt : reference_in(document, cell.position().sheet, call.code_argument);
            if (cells) {
                code = code_from(Any(as<css::sheet::XCellRangeData>(document.range(cells->block))->getDataArray()));
            }
        });
    }
    return codes;
}

void watch_calls(Workbook& workbook, const PythonCell& cell, const std::function<void(const codec::Call&)>& observe) {
    if (!is_frozen(workbook.document(), cell.formula)) {
        calls_of(workbook.document(), workbook.evaluator(), cell, observe);
    }
}

} // namespace pyforcalc::calc
