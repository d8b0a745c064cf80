#include "inspect/sources.hpp"

#include "audit/words.hpp"
#include "codec/egress.hpp"
#include "files/excel_import/findings.hpp"
#include "formula/python_cell.hpp"
#include "inspect/inspect.hpp"
#include "inspect/unloadable.hpp"
#include "office/strings.hpp"
#include "workbook/trial.hpp"

#include <set>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {

std::vector<engine::CellNote> unconverted_cells_in(const Document& document) {
    auto* report = ExcelReport::find(document);
    return report != nullptr && !report->is_edited() ? report->findings().unconverted : std::vector<engine::CellNote>();
}

std::vector<CellFailure> all_failures_in(Workbook& workbook, Failures which) {
    auto failures = workbook.failures(which);
    add_unloadable_python(workbook.document(), failures);
    add_uncalled_functions(workbook, failures);
    std::vector<CellFailure> unconverted;
    for (const auto& [address, text] : unconverted_cells_in(workbook.document())) {
        unconverted.push_back({.address = address, .message = text, .traceback = {}});
    }
    add_in_place_of_others(unconverted, failures);
    return failures;
}

std::vector<engine::CellNote> distinct_notes_in(Workbook& workbook) {
    std::vector<engine::CellNote> notes;
    std::map<std::string, std::set<std::string>> cells_by_text;
    for (const auto& note : workbook.notes()) {
        auto& cells = cells_by_text[note.text];
        if (cells.empty()) {
            notes.push_back(note);
        }
        cells.insert(note.address);
    }
    for (auto& note : notes) {
        if (const auto more = cells_by_text.at(note.text).size() - 1; more > 0) {
            note.text += " (also in " + audit::counted(more, "more cell") + ")";
        }
    }
    if (auto* report = ExcelReport::find(workbook.document())) {
        const auto& findings = report->findings();
        notes.insert(notes.end(), findings.remarks.begin(), findings.remarks.end());
        notes.insert(notes.end(), findings.differences.begin(), findings.differences.end());
    }
    return notes;
}

std::optional<std::u16string> shown_code(const engine::PyFormula& cell, std::u16string code) {
    for (const auto& call : cell.text.calls) {
        if (call.function == &own::spill && code == own::spill.short_name) {
            return std::nullopt;
        }
        if (call.function == &own::call && literal_of(call.code_argument) == code) {
            return code + u"(...)";
        }
        if (const auto stored = PythonCell::of(cell.formula.text, call); stored && stored->code == code) {
            return stored->written_code();
        }
    }
    return code;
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

std::vector<engine::PyFormula> cells_that_run_code(const Workbook& workbook) {
    auto cells = engine::python_formulas(workbook.sheets(), workbook.sheets().used_blocks());
    std::erase_if(cells, [](const engine::PyFormula& cell) { return !cell.runs_code(); });
    return cells;
}

} // namespace pyforcalc::calc
