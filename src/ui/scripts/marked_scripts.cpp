#include "ui/scripts/marked_scripts.hpp"

#include "office/scoped.hpp"
#include "office/scripts.hpp"
#include "script/run.hpp"
#include "ui/dialog.hpp"
#include "ui/screen_reader.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/lang/XComponent.hpp>

#include <algorithm>

namespace pyforcalc::ui::scripts {
namespace {

// The field takes seconds over much more.
std::string both_ends_of(const std::string& text) {
    constexpr std::size_t each_end = 10'000;
    return text.size() > 2 * each_end ? text.substr(0, each_end) + "\n…\n" + text.substr(text.size() - each_end) : text;
}

std::string report_of_run(const script::Outcome& outcome) {
    std::string report;
    const auto add = [&](const std::string& heading, const std::string& text) {
        if (!text.empty()) {
            report += (report.empty() ? "" : "\n\n") + heading +
                      both_ends_of(text.substr(0, text.find_last_not_of('\n') + 1));
        }
    };
    if (const auto* failure = outcome.failure()) {
        add("", failure->message);
        add("", failure->traceback);
    }
    for (const auto& note : outcome.notes) {
        add("Note: ", note);
    }
    add("Output:\n", outcome.output);
    return report;
}

void show_report_of_run(const View& view, const OUString& name, const std::string& headline,
                        const std::string& report) {
    const auto dialog = load_dialog(view, "script_report");
    const calc::AtExit dispose([&] { as<css::lang::XComponent>(dialog)->dispose(); });
    const Controls controls(dialog);
    dialog->setTitle("Script " + name);
    controls.set("headline", "Label", Any(from_utf8(headline)));
    controls.use_monospace("report");
    show_passage(controls, "report", {.title = from_utf8(headline), .text = from_utf8(report)});
    controls.at<css::awt::XWindow>("close")->setFocus();
    dialog->execute();
}

} // namespace

std::vector<code_text::Definition> marked_in(const calc::Document& document) {
    auto definitions = code_text::definitions_in(calc::read_scripts(document.model()).initialization);
    std::erase_if(definitions, [](const code_text::Definition& each) { return !each.is_script; });
    return definitions;
}

void run_marked(const View& view, const OUString& name) {
    if (std::ranges::count(marked_in(view.document()), to_utf16(name), &code_text::Definition::name) == 0) {
        throw std::runtime_error("This workbook has no script called " + to_utf8(name) +
                                 ". To add it, choose Python > Edit Initialization Script, and write a function of "
                                 "that name under @pyforcalc.script.");
    }
    const auto outcome = script::run(view, {.function = to_utf8(name),
                                            .is_trusted = view.workbook()->session().is_trusted(),
                                            .title = "Script " + to_utf8(name)});
    if (const auto report = report_of_run(outcome); !report.empty()) {
        const bool is_as_asked = outcome.was_stopped && outcome.is_taken_back && outcome.output.empty();
        if (!is_as_asked || !outcome.notes.empty()) {
            show_report_of_run(view, name, outcome.verdict(), report);
        }
    }
}

} // namespace pyforcalc::ui::scripts
