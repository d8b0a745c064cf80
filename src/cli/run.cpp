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

Status run(const RunArguments& arguments, const platform::StopSignals& signals) {
    const Output output(arguments.output, checked_workbook(arguments.book));
    if (arguments.sheet && !output.is_csv()) {
        throw BadInput("--sheet is for .csv output; the other formats hold every sheet");
    }
    const bool is_xlsx = boost::iends_with(arguments.output.native(), ".xlsx");
    if (arguments.is_for_excel && !is_xlsx) {
        throw BadInput("--for-excel is for .xlsx output");
    }
    if (arguments.has_values_only && !is_xlsx && !boost::iends_with(arguments.output.native(), ".ods")) {
        throw BadInput("--values is for .ods and .xlsx output; the other formats hold only values anyway");
    }

    Console console;
    OpenBook book({.book = arguments.book, .trust = arguments.trust}, console, signals, &output.draft_folder());
    const auto& sheets = book.sheets();
    const std::size_t sheet = arguments.sheet ? position_of_sheet(sheets, *arguments.sheet) : 0;

    const auto failures = print_failures_and_notes(console, book.recalculate());

    console.progress("Saving");
    auto save = output.is_csv()
                    ? Json{{"do", "save_csv"}, {"sheet", sheet}}
                    : Json{{"do", "save"}, {"filter", output.filter()}, {"base", file_url(output.target())}};
    save["url"] = file_url(output.draft());
    if (arguments.is_for_excel || arguments.has_values_only) {
        save["do"] = "copy";
        save["kind"] = arguments.is_for_excel ? "excel" : "values";
    }
    const auto saved = book.ask_about_file(save, "cannot write " + arguments.output.string());
    output.publish();
    for (const auto& note : saved.value("notes", Json::array())) {
        console.print(note.get<std::string>() + "\n");
    }

    if (output.is_csv() && !arguments.sheet && sheets.size() > 1) {
        console.say("a CSV file holds one sheet, so only " + sheets.front() + " was written. Left out: " +
                    boost::join(std::vector(sheets.begin() + 1, sheets.end()), ", ") + ". Choose one with --sheet.");
    }
    return conclude_run(console, output, arguments.output, failures);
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
