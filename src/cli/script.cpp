#include "cli/script.hpp"

#include "cli/csv_workbook.hpp"
#include "cli/run_files.hpp"
#include "cli/text.hpp"
#include "platform/files.hpp"

#include <nlohmann/json.hpp>

namespace pyforcalc::cli {
namespace {

std::string code_of_script(const std::filesystem::path& file) {
    const auto text = platform::read_text(checked_workbook(file));
    if (!is_utf8(text) || text.find('\0') != std::string::npos) {
        throw BadInput("cannot open " + file.string() +
                       ": it isn't Python in UTF-8. The script comes before the workbook");
    }
    return std::string(without_byte_order_mark(text));
}

// False if it failed.
bool report_script(const Json& outcome, const Output& output, Console& console) {
    const auto printed = outcome.value("output", "");
    if (output.is_standard_output()) {
        console.print(printed);
    } else {
        console.wipe_progress();
        print_report(printed);
    }
    for (const auto& note : outcome.value("notes", Json::array())) {
        console.print("note: " + note.get<std::string>() + "\n");
    }
    const auto error = outcome.value("error", "");
    if (!error.empty()) {
        console.print(indented(outcome.value("traceback", ""), 0));
        console.say("the script failed, so nothing was written: " + error);
    }
    return error.empty();
}

} // namespace

Status script(const std::filesystem::path& file, const std::optional<std::filesystem::path>& source,
              const RunArguments& arguments, const platform::StopSignals& signals) {
    const auto code = code_of_script(file);
    const Output output(arguments.output, checked_workbook(source.value_or(file)));
    check_output_options(arguments);
    Console console;
    const bool is_csv = source && is_csv_name(*source);
    const auto table = is_csv ? read_csv_aloud(*source, arguments.inputs.dialect, console) : CsvTable();
    const auto filling = arguments.inputs.read(console);

    OpenBook book(console, signals, &output.draft_folder());
    if (source && !is_csv) {
        book.open({.book = *source, .trust = arguments.trust});
    } else {
        book.open({.book = write_as_workbook(table, book.folder() / "book"), .trust = arguments.trust});
        // Or trusted code would start in the office's folder, and the files that it writes would go with that.
        const auto place = source ? checked_workbook(*source) : std::filesystem::current_path() / "Untitled";
        book.ask({{"do", "stand_in"}, {"url", file_url(place)}});
    }
    fill(book, filling, arguments.trust);
    book.recalculate();

    console.progress("Running the script");
    if (!report_script(book.ask({{"do", "script"}, {"code", code}, {"trust", arguments.trust}}), output, console)) {
        return Status::found_problems;
    }
    return save_run(book, console, output, arguments, book.settle());
}

} // namespace pyforcalc::cli
