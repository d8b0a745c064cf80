#include "cli/open_book.hpp"

#include "cli/failure.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"
#include "environment/trust_store.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {

OpenBook::OpenBook(Console& console, const platform::StopSignals& signals, const platform::ScratchFolder* output_folder)
    : console_(console) {
    start(signals, output_folder);
}

OpenBook::OpenBook(const BookArguments& arguments, Console& console, const platform::StopSignals& signals,
                   const platform::ScratchFolder* output_folder)
    : console_(console) {
    checked_workbook(arguments.book);
    start(signals, output_folder);
    open(arguments);
}

void OpenBook::start(const platform::StopSignals& signals, const platform::ScratchFolder* output_folder) {
    const auto installation = Installation::find();
    environment::TrustStore store(installation.user_profile());
    store.refresh();
    if (const auto& fault = store.fault()) {
        console_.say("warning: " + *fault);
    }
    console_.progress("Starting LibreOffice");
    office_.emplace(
        installation, signals.descriptor(),
        PrivateOffice::Options{
            .on_progress = [&](std::size_t calls) { console_.progress("Calculating, call " + std::to_string(calls)); },
            .on_note = [&](const std::string& note) { console_.say(note); },
            .output_folder = output_folder});
}

void OpenBook::open(const BookArguments& arguments) {
    const auto workbook = checked_workbook(arguments.book);
    console_.progress("Opening the workbook");
    ask_about_file(
        {{"do", "open"}, {"url", file_url(workbook)}, {"trust", arguments.trust}, {"runs_code", arguments.runs_code}},
        "cannot open " + arguments.book.string())
        .at("sheets")
        .get_to(sheets_);
}

Json OpenBook::recalculate() {
    console_.progress("Calculating");
    return ask({{"do", "recalculate"}});
}

Json OpenBook::settle() {
    auto calculation = ask({{"do", "settle"}});
    calculation.at("sheets").get_to(sheets_);
    return calculation;
}

Json OpenBook::ask(const Json& request) {
    return office_->ask(request);
}

Json OpenBook::ask_about_file(const Json& request, const std::string& failure) {
    try {
        return ask(request);
    } catch (const RequestRefused& refusal) {
        throw BadInput(failure + ": " + refusal.what());
    }
}

std::size_t print_failures_and_notes(Console& console, const Json& calculation) {
    const auto& failures = calculation.at("failures");
    for (const auto& failure : failures) {
        console.print(failure.at("address").get<std::string>() + ": " + failure.at("message").get<std::string>() +
                      "\n" + indented(failure.at("traceback").get<std::string>(), 4));
    }
    for (const auto& note : calculation.at("notes")) {
        console.print(note.at("address").get<std::string>() + ": note: " + note.at("text").get<std::string>() + "\n");
    }
    return failures.size();
}

} // namespace pyforcalc::cli
