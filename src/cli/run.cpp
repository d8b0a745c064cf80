#include "cli/run.hpp"

#include "cli/console.hpp"
#include "cli/private_office.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"
#include "kernel/trust_store.hpp"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

nlohmann::json ask_about_file(PrivateOffice& office, const nlohmann::json& request, const std::string& failure) {
    try {
        return office.ask(request);
    } catch (const RequestRefused& refusal) {
        throw BadInput(failure + ": " + refusal.what());
    }
}

std::size_t position_of_sheet(const std::vector<std::string>& sheets, const std::string& name) {
    const auto found = std::ranges::find_if(sheets, [&](const auto& sheet) { return boost::iequals(sheet, name); });
    if (found == sheets.end()) {
        throw BadInput("there is no sheet \"" + name + "\". The sheets are: " + boost::join(sheets, ", "));
    }
    return found - sheets.begin();
}

void print_failures(Console& console, const nlohmann::json& failures) {
    for (const auto& failure : failures) {
        console.print(failure.at("address").get<std::string>() + ": " + failure.at("message").get<std::string>() +
                      "\n" + indented(failure.at("traceback").get<std::string>(), 4));
    }
}

} // namespace

Status run(const RunArguments& arguments, const platform::StopSignals& signals) {
    const auto workbook = checked_workbook(arguments.book);
    const Output output(arguments.output, workbook);
    if (arguments.sheet && !output.is_csv()) {
        throw BadInput("--sheet is for .csv output; the other formats hold every sheet");
    }

    Console console;
    const auto installation = Installation::find();
    kernel::TrustStore store(installation.user_profile());
    store.refresh();
    if (const auto& fault = store.fault()) {
        console.say("warning: " + *fault);
    }
    console.progress("Starting LibreOffice");
    PrivateOffice office(
        installation, signals.descriptor(),
        {.on_progress = [&](std::size_t calls) { console.progress("Calculating, call " + std::to_string(calls)); },
         .on_note = [&](const std::string& note) { console.say(note); },
         .output_folder = &output.draft_folder()});

    console.progress("Opening the workbook");
    const auto sheets =
        ask_about_file(office, {{"do", "open"}, {"url", file_url(workbook)}, {"trust", arguments.trust}},
                       "cannot open " + arguments.book.string())
            .at("sheets")
            .get<std::vector<std::string>>();
    const std::size_t sheet = arguments.sheet ? position_of_sheet(sheets, *arguments.sheet) : 0;

    console.progress("Calculating");
    const auto failures = office.ask({{"do", "recalculate"}}).at("failures");
    print_failures(console, failures);

    console.progress("Saving");
    auto save = output.is_csv()
                    ? nlohmann::json{{"do", "save_csv"}, {"sheet", sheet}}
                    : nlohmann::json{{"do", "save"}, {"filter", output.filter()}, {"base", file_url(output.target())}};
    save["url"] = file_url(output.draft());
    ask_about_file(office, save, "cannot write " + arguments.output.string());
    output.publish();

    if (output.is_csv() && !arguments.sheet && sheets.size() > 1) {
        console.say("a CSV file holds one sheet, so only " + sheets.front() + " was written. Left out: " +
                    boost::join(std::vector(sheets.begin() + 1, sheets.end()), ", ") + ". Choose one with --sheet.");
    }
    if (output.is_open_in_an_office()) {
        console.say(arguments.output.string() +
                    " seems to be open in LibreOffice. Use File > Reload to see the result.");
    }
    if (failures.empty()) {
        return Status::success;
    }
    console.say(std::to_string(failures.size()) + (failures.size() == 1 ? " cell" : " cells") + " failed; " +
                arguments.output.string() + " was written all the same.");
    return Status::found_problems;
}

} // namespace pyforcalc::cli
