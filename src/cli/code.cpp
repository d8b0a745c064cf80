#include "cli/code.hpp"

#include "cli/run.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"
#include "platform/files.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

void print_remarks(Console& console, const std::filesystem::path& file, const Json& remarks) {
    constexpr std::size_t most = 20;
    for (std::size_t index = 0; index < std::min(remarks.size(), most); ++index) {
        console.print(file.string() + ": " + remarks[index].get<std::string>() + "\n");
    }
    if (remarks.size() > most) {
        console.print(file.string() + ": and " + std::to_string(remarks.size() - most) + " more\n");
    }
}

void write_draft(const Output& output, std::string_view bytes) {
    try {
        platform::write_text(output.draft(), bytes);
    } catch (const std::system_error& failure) {
        throw BadInput("cannot write " + output.target().string() + ": " + failure.code().message());
    }
}

} // namespace

Status export_code(const std::filesystem::path& book, const std::optional<std::filesystem::path>& output,
                   const platform::StopSignals& signals) {
    std::optional<Output> file;
    if (output) {
        file.emplace(*output, checked_workbook(book), Output::Holds::code);
    }
    std::string text;
    {
        Console console;
        OpenBook({.book = book, .runs_code = false}, console, signals)
            .ask_about_file({{"do", "export_code"}}, "cannot export the code of " + book.string())
            .at("text")
            .get_to(text);
    }
    if (file) {
        write_draft(*file, text);
        file->publish();
    } else {
        print_report(text);
    }
    return Status::success;
}

Status import_code(const ImportArguments& arguments, const platform::StopSignals& signals) {
    const auto workbook = checked_workbook(arguments.book.book);
    const auto code = checked_workbook(arguments.code);
    const auto extension = arguments.output.extension().string();
    if (!boost::iequals(extension, ".ods") && !boost::iequals(extension, ".xlsx")) {
        throw BadInput("cannot write " + arguments.output.string() + ": the name must end in .ods or .xlsx");
    }
    const Output output(arguments.output, workbook);

    Console console;
    OpenBook book(arguments.book, console, signals, &output.draft_folder());
    const auto failure = "cannot import " + arguments.code.string();
    const auto merge =
        book.ask_about_file({{"do", "import_code"}, {"path", code.string()}, {"force", arguments.force}}, failure);
    if (!merge.at("misfits").empty() || !merge.at("conflicts").empty()) {
        print_remarks(console, arguments.code, merge.at("misfits"));
        print_remarks(console, arguments.code, merge.at("conflicts"));
        throw BadInput(failure + ": it no longer fits " + arguments.book.book.string() +
                       ", so nothing was written. Export to another name and carry your edits over" +
                       (merge.at("misfits").empty() ? ", or let the file win with --force." : "."));
    }
    print_remarks(console, arguments.code, merge.at("notes"));

    if (merge.at("changed") == false && boost::iequals(extension, workbook.extension().string())) {
        write_draft(output, platform::read_text(workbook));
        output.publish();
        return conclude_run(console, output, arguments.output, 0);
    }
    const auto failures = print_failures_and_notes(console, book.recalculate());
    console.progress("Saving");
    book.ask_about_file({{"do", "save"},
                         {"filter", output.filter()},
                         {"base", file_url(output.target())},
                         {"url", file_url(output.draft())}},
                        "cannot write " + arguments.output.string());
    output.publish();
    return conclude_run(console, output, arguments.output, failures);
}

} // namespace pyforcalc::cli
