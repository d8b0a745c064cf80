#include "ui/sidebar/cell_page.hpp"

#include "engine/error_codes.hpp"
#include "formula/formula_display.hpp"
#include "formula/python_cell.hpp"
#include "kernel/handle_text.hpp"
#include "office/sheets/call_arguments.hpp"
#include "office/sheets/obstacles.hpp"
#include "ui/sidebar/result_words.hpp"
#include "ui/sidebar/traceback_places.hpp"
#include "workbook/variables.hpp"
#include "workbook/workbook.hpp"

#include <boost/algorithm/string/join.hpp>
#include <com/sun/star/text/XTextRange.hpp>

#include <algorithm>

namespace pyforcalc::ui {
namespace {

std::string shown_text(const calc::Document& document, const calc::Position& position) {
    return to_utf8(as<css::text::XTextRange>(document.cell(position))->getString());
}

// The label of the handle that the cell shows, if it shows one that stands for something.
std::optional<std::string> add_handle(CellPage& page, const View& view, const calc::Position& position) {
    OUString text;
    view.document().value_at(position) >>= text;
    const auto workbook = kernel::handle_id_in(view_of(text)) ? view.workbook() : nullptr;
    const auto* held = workbook ? workbook->session().held_for(view_of(text)) : nullptr;
    if (held == nullptr) {
        return std::nullopt;
    }
    const auto* range = std::get_if<codec::HeldRange>(&held->source);
    page.preview = range != nullptr ? preview_of(*range) : from_utf16(held->preview);
    const auto* call = std::get_if<codec::Call>(&held->source);
    return (call != nullptr && !call->keeps_result ? "Object: " : "Handle to ") +
           to_utf8(from_utf16(kernel::handle_label_in(held->text)));
}

std::string explain_error_cell(CellPage& page, const calc::Document& document, const calc::Formula& formula,
                               const calc::Position& cell) {
    auto words = "Calc did not call Python: " + document.name_of({.first = cell}) + " holds " +
                 shown_text(document, cell) + ", and a plain argument can't carry an error.";
    if (document.error_at(formula.block.first) == engine::parameter_list_error) {
        words.insert(0, "Err:504. ");
    }
    if (calc::with_errors_typed(document, formula) != formula) {
        page.remedy = Remedy::use_typed_range;
        words += " Correct that cell, or pass it through PY.RANGE.";
    }
    return words;
}

std::string explain_no_outcome(CellPage& page, const calc::Document& document, const calc::Formula& formula) {
    const auto error = document.error_at(formula.block.first);
    if (error == engine::parameter_list_error) {
        return "Err:504. Calc did not call Python. Most often an argument holds an error, which only PY.RANGE can "
               "carry.";
    }
    if (engine::is_syntax_error(error)) {
        return "Err:" + std::to_string(error) +
               R"(. Calc can't read this formula, or one that it reads. In typed code, write ' for quotes, or double each ".)";
    }
    page.remedy = calc::is_frozen(document, formula) ? Remedy::none : Remedy::calculate_again;
    return "The details of this result aren't at hand. Calculate the cell again to see them.";
}

std::string explain_outcome(CellPage& page, const engine::CellReport& report,
                            const std::optional<std::string>& handle) {
    const auto& outcome = *report.outcome;
    for (const auto& note : outcome.remarks ? outcome.remarks->notes : std::vector<std::string>()) {
        page.notes += from_utf8(note + "\n");
    }
    page.output = from_utf8(outcome.output);
    const auto time = outcome.duration > kernel::Seconds{} ? ", in " + words_for(outcome.duration) : "";
    if (const auto* failure = std::get_if<codec::Failure>(&outcome.result)) {
        page.traceback = from_utf8(failure->traceback);
        return "Failed" + time + "\n" + failure->message;
    }
    return handle.value_or(words_for(outcome.result)) + time +
           (report.obstacle ? "\nIt can't spill: " + *report.obstacle : "");
}

std::string remedy_for(const std::string& message) {
    using Kind = engine::Lack::Kind;
    const auto lack = engine::Lack::of(message).value_or(engine::Lack{.kind = Kind::of_another_cell});
    switch (lack.kind) {
    case Kind::sandbox:
        return "To compute it, trust the workbook.";
    case Kind::python:
        return "To compute it, install Python, or choose one in the settings.";
    case Kind::package:
        return "To compute it, get " + lack.package + " with Python > Install Packages.";
    default:
        return "It is computed once the cells that it needs are.";
    }
}

std::optional<std::u16string> code_as_written(std::u16string_view formula, const calc::CallSite& call) {
    if (const auto cell = calc::PythonCell::of(formula, call)) {
        return cell->written_code();
    }
    return call.takes_data() ? calc::literal_of(call.code_argument) : std::nullopt;
}

// Null unless the report is about a function or PY.SPILL, whose code is just a name.
const calc::OwnFunction* function_without_code(const calc::Formula& formula, const engine::CellReport& report) {
    for (const auto& call : calc::FormulaText::parse(formula.text).calls) {
        if ((call.function == &calc::own::call || call.function == &calc::own::spill) && report.code &&
            calc::literal_of(call.code_argument) == report.code) {
            return call.function;
        }
    }
    return nullptr;
}

// "k, rate from Sheet1.H1", a line for each cell.
OUString variables_in_words(const calc::Workbook& workbook, const calc::Formula& formula) {
    std::string lines;
    for (const auto& [source, names] : calc::variables_taken_by(workbook, formula)) {
        lines += boost::join(names, ", ") + " from " + workbook.document().name_of({.first = source}) + "\n";
    }
    return from_utf8(lines);
}

} // namespace

bool has_notes(const View& view, const engine::PyFormula& cell) {
    auto& engine = view.workbook()->engine();
    if (std::ranges::none_of(cell.codes, [&](const auto& code) { return engine.has_had_notes(code); })) {
        return false;
    }
    const auto outcome = engine.report(cell.formula).outcome;
    return outcome && outcome->remarks && !outcome->remarks->notes.empty();
}

bool is_waiting(const View& view, const calc::Position& position) {
    const auto error = view.document().error_at(position);
    return (error == engine::calc_code_of(codec::CellError::na) || error == engine::parameter_list_error) &&
           view.workbook()->is_calculating();
}

CellPage page_for(const View& view, const calc::Position& position, const engine::CountUses& uses) {
    const auto document = view.document();
    const auto formula = document.formula_at(position);
    const bool runs_code = formula && !calc::FormulaText::parse(formula->text).calls.empty();
    CellPage page{.heading = from_utf8(document.name_of(runs_code ? formula->block : calc::Block{.first = position}))};
    const auto handle = add_handle(page, view, position);
    if (!runs_code) {
        page.summary = from_utf8(handle.value_or("This cell runs no Python."));
        return page;
    }
    const auto workbook = view.workbook();
    const auto report = workbook->engine().report(*formula, uses);
    std::string summary;
    if (is_waiting(view, formula->block.first)) {
        summary = "Python is still calculating.";
    } else if (const auto& reason = report.shows_saved_result_for) {
        summary = "This is the result saved in the file, not a fresh one. " + remedy_for(reason->message) + "\n" +
                  reason->message;
        page.traceback = from_utf8(reason->traceback);
    } else if (report.error_cell) {
        summary = explain_error_cell(page, document, *formula, *report.error_cell);
    } else if (report.outcome) {
        summary = explain_outcome(page, report, handle);
    } else {
        summary = handle ? *handle : explain_no_outcome(page, document, *formula);
    }
    const auto* function = function_without_code(*formula, report);
    if (function == &calc::own::call) {
        summary.insert(0, "Function " + to_utf8(from_utf16(report.code.value_or(u""))) + "\n");
    }
    page.summary = cut_to(from_utf8(summary), 400);
    page.code = from_utf16(report.code && function == nullptr ? *report.code : calc::as_written(formula->text));
    page.inputs = variables_in_words(*workbook, *formula);
    page.traceback = from_utf8(with_cells_named(*workbook, *formula, to_utf8(page.traceback)));
    for (auto* text : {&page.notes, &page.code, &page.inputs, &page.output, &page.traceback}) {
        *text = cut_to(text->endsWith("\n") ? text->copy(0, text->getLength() - 1) : *text, 20'000);
    }
    return page;
}

OUString state_and_code_of(const calc::Document& document, const calc::Position& position, std::string_view state) {
    OUString entry;
    if (document.error_at(position) != 0) {
        entry += "  " + from_utf8(shown_text(document, position));
    } else if (!state.empty()) {
        entry += "  " + from_utf8(state);
    }
    if (const auto formula = document.formula_at(position)) {
        const auto calls = calc::FormulaText::parse(formula->text).calls;
        const auto code = calls.empty() ? std::nullopt : code_as_written(formula->text, calls.back());
        const auto line = from_utf16(code ? *code : calc::as_written(formula->text)).trim().getToken(0, '\n');
        entry += "  " + cut_to(line, 60);
    }
    return entry;
}

} // namespace pyforcalc::ui
