#include "cli/run.hpp"

#include "audit/words.hpp"
#include "cli/open_book.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

std::size_t position_of_sheet(const std::vector<std::string>& sheets, const std::string& name) {
    const auto found = std::ranges::find_if(sheets, [&](const auto& sheet) { return boost::iequals(sheet, name); });
    if (found == sheets.end()) {
        throw BadInput("there is no sheet \"" + name + "\". The sheets are: " + boost::join(sheets, ", "));
    }
    return found - sheets.begin();
}

} // namespace

Status run(const std::filesystem::path& workbook, const RunArguments& arguments, const platform::StopSignals& signals) {
    const Output output(arguments.output, checked_workbook(workbook));
    check_output_options(arguments);
    Console console;
    const auto filling = arguments.inputs.read(console);
    OpenBook book({.book = workbook, .trust = arguments.trust}, console, signals, &output.draft_folder());
    fill(book, filling, arguments.trust);
    return save_run(book, console, output, arguments, book.recalculate());
}

void check_output_options(const RunArguments& arguments) {
    const auto& name = arguments.output.native();
    if ((arguments.sheet || arguments.range) && name != "-" && !filter_for(name).empty()) {
        throw BadInput(std::string(arguments.sheet ? "--sheet" : "--range") +
                       " is for .csv and .json output; the other formats hold every sheet");
    }
    if (!is_utf8(arguments.range.value_or(""))) {
        throw BadInput("--range must be UTF-8");
    }
    const bool is_xlsx = boost::iends_with(name, ".xlsx");
    if (arguments.is_for_excel && !is_xlsx) {
        throw BadInput("--for-excel is for .xlsx output");
    }
    if (arguments.has_values_only && !is_xlsx && !boost::iends_with(name, ".ods")) {
        throw BadInput("--values is for .ods and .xlsx output; .csv, .json and .pdf hold only values anyway");
    }
    if (arguments.inputs.reads(arguments.output)) {
        throw BadInput("cannot write " + name + ": it is an --input, which is never changed. Choose another name");
    }
}

Status save_run(OpenBook& book, Console& console, const Output& output, const RunArguments& arguments,
                const Json& calculation) {
    const auto& sheets = book.sheets();
    const bool is_json = boost::iends_with(arguments.output.native(), ".json");
    const bool is_csv = output.filter().empty() && !is_json;
    Json save{{"do", is_json ? "save_json" : "save_csv"}, {"url", file_url(output.draft())}};
    if (!output.filter().empty()) {
        save.update({{"do", "save"}, {"filter", output.filter()}, {"base", file_url(output.target())}});
    }
    if (arguments.sheet) {
        save["sheet"] = position_of_sheet(sheets, *arguments.sheet);
    }
    if (arguments.range) {
        save["range"] = *arguments.range;
    }
    if (arguments.is_for_excel || arguments.has_values_only) {
        save["do"] = "copy";
        save["kind"] = arguments.is_for_excel ? "excel" : "values";
    }
    const auto failures = print_failures_and_notes(console, calculation);

    console.progress("Saving");
    const std::string name = output.is_standard_output() ? "the output" : arguments.output.string();
    const auto saved = book.ask_about_file(save, "cannot write " + name);
    console.wipe_progress();
    output.publish();
    for (const auto& note : saved.value("notes", Json::array())) {
        console.print(note.get<std::string>() + "\n");
    }

    if (is_csv && !arguments.sheet && !arguments.range && sheets.size() > 1) {
        console.say("a CSV file holds one sheet, so only " + sheets.front() + " was written. Left out: " +
                    boost::join(std::vector(sheets.begin() + 1, sheets.end()), ", ") + ". Choose one with --sheet.");
    }
    return conclude_run(console, output, name, failures);
}

Status conclude_run(Console& console, const Output& output, const std::filesystem::path& name, std::size_t failures) {
    if (output.is_open_in_an_office()) {
        console.say(name.string() + " seems to be open in LibreOffice. Use File > Reload to see the result.");
    }
    if (failures == 0) {
        return Status::success;
    }
    console.say(audit::counted(failures, "cell") + " failed; " + name.string() + " was written all the same.");
    return Status::found_problems;
}

} // namespace pyforcalc::cli
