#include "inspect/inspect.hpp"
#include "inspect/sources.hpp"
#include "inspect/unloadable.hpp"
#include "office/scripts.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "workbook/client_setup.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/frame/XModel.hpp>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

std::optional<audit::History> history_of(const Office& office, const Document& document) {
    const auto file = local_path(as<css::frame::XModel>(document.model())->getURL());
    if (!file) {
        return std::nullopt;
    }
    return audit::History(lasting_profile_of(office.context()), std::filesystem::weakly_canonical(*file));
}

void add_code(const engine::PyFormula& cell, const std::u16string& code, audit::CheckedCell& checked) {
    if (const auto shown = shown_code(cell, code)) {
        if (auto text = to_utf8(from_utf16(*shown)); std::ranges::count(checked.codes, text) == 0) {
            checked.codes.push_back(std::move(text));
        }
    }
}

bool only_reads_spills(const engine::PyFormula& cell) {
    return !cell.name_runs_code &&
           std::ranges::all_of(cell.text.calls, [](const CallSite& call) { return call.function == &own::spill; });
}

// Only Calc can work out code that a formula builds, or that a name leads to.
void learn_built_code(const engine::Engine::CallsOf& calls_of, const engine::PyFormula& cell,
                      audit::CheckedCell& checked) {
    std::size_t calls = 0;
    calls_of(cell.position(), [&](const codec::Call& call) {
        ++calls;
        add_code(cell, call.code, checked);
    });
    checked.has_unknown_code = calls < cell.text.calls.size() + (cell.name_runs_code ? 1 : 0);
}

std::vector<audit::CheckedCell> checked_cells(Workbook& workbook) {
    const auto& document = workbook.document();
    std::map<std::string, CellFailure> failures;
    for (auto& failure : all_failures_in(workbook, Failures::all)) {
        failure.message = to_utf8(from_utf8(failure.message));
        failures[failure.address] = failure;
    }
    std::vector<audit::CheckedCell> cells;
    std::map<std::size_t, engine::PyFormula> with_built_code;
    for (auto& cell : cells_that_run_code(workbook)) {
        if (only_reads_spills(cell)) {
            continue;
        }
        audit::CheckedCell checked{.address = document.name_of({.first = cell.position()}),
                                   .is_python_cell = cell.text.python_cell() != nullptr};
        if (const auto failure = failures.extract(checked.address)) {
            (failure.mapped().is_own ? checked.failure : checked.why_not_run) = failure.mapped().message;
        }
        bool has_built_code = cell.name_runs_code;
        for (const auto& call : cell.text.calls) {
            if (const auto code = engine::written_code(workbook.sheets(), cell, call)) {
                add_code(cell, *code, checked);
            } else {
                has_built_code = true;
            }
        }
        if (has_built_code) {
            with_built_code.emplace(cells.size(), std::move(cell));
        }
        cells.push_back(std::move(checked));
    }
    if (!with_built_code.empty()) {
        workbook.examine([&](const auto& calls_of) {
            for (const auto& [index, cell] : with_built_code) {
                learn_built_code(calls_of, cell, cells[index]);
            }
        });
    }
    for (const auto& [address, failure] : failures) {
        if (failure.is_own) {
            cells.push_back({.address = address, .failure = failure.message});
        }
    }
    for (const auto& unloadable : find_unloadable_python(document, engine::Failures::all)) {
        const auto found = std::ranges::find(cells, unloadable.address, &audit::CheckedCell::address);
        auto& cell = found != cells.end() ? *found : cells.emplace_back(audit::CheckedCell{unloadable.address});
        // The import from Excel may know more.
        const auto known = failures.find(unloadable.address);
        cell.why_not_run = known != failures.end() ? known->second.message : unloadable.message;
    }
    return cells;
}

} // namespace

std::function<audit::Json()> begin_check(Office& office, Workbook& workbook, kernel::IsCancelled is_cancelled) {
    audit::CheckedWorkbook checked{.cells = checked_cells(workbook),
                                   .history = history_of(office, workbook.document())};
    for (const auto& [address, text] : unconverted_cells_in(workbook.document())) {
        checked.cell_notes.emplace_back(address, text);
    }
    for (const auto& note : distinct_notes_in(workbook)) {
        checked.cell_notes.emplace_back(note.address, to_utf8(from_utf8(note.text)));
    }
    checked.script_fault = error_of([&] {
                               checked.script =
                                   to_utf8(from_utf16(read_scripts(workbook.document().model()).initialization));
                           }).value_or("");
    return [checked = std::move(checked), ask = start_auditor(office, workbook, std::move(is_cancelled))]() mutable {
        return audit::check(checked, std::exchange(ask, {}));
    };
}

} // namespace pyforcalc::calc
