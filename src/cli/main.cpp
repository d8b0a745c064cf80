#include "cli/console.hpp"
#include "cli/doctor.hpp"
#include "cli/mcp.hpp"
#include "cli/run.hpp"
#include "cli/trust.hpp"

#include <iostream>

#include <boost/program_options.hpp>

namespace pyforcalc::cli {
namespace {

namespace options = boost::program_options;

constexpr const char* usage = R"(Usage: pyforcalc run BOOK -o OUT [--sheet NAME] [--trust]
       pyforcalc mcp [BOOK] [--read-only] [--trust]
       pyforcalc trust add BOOK... | remove BOOK... | list
       pyforcalc doctor [--interpreter PYTHON]

Commands:
  run      Recalculate BOOK, Python formulas included, in a private LibreOffice,
           and write the result to OUT. BOOK is never changed.
  mcp      Serve BOOK, or the workbooks open in your LibreOffice, to a chat
           assistant: the Model Context Protocol on standard input and output.
  trust    Let the code of BOOK, as it is now, run outside the sandbox; take
           that back; or list the trusted workbooks.
  doctor   Check LibreOffice, the extension, the sandbox, Python and its packages.

Options:
  -o, --output OUT   The file to write: .ods, .xlsx, .csv or .pdf
      --sheet NAME   The sheet for a .csv file (default: the first)
      --trust        Run the code outside the sandbox this once, in BOOK's folder
      --read-only    Give the assistant no tool that writes
      --interpreter PYTHON
                     Have doctor try this in place of the Interpreter setting
  -h, --help         Show this help
      --version      Show the version
      --             Take what follows as names, even if they start with a dash

Environment:
  PYFORCALC_PYTHON    A Python program, venv or conda folder
  PYFORCALC_TIMEOUT   Seconds allowed for one formula
  PYFORCALC_OFFICE    LibreOffice's folder

Exit status:
  0  Success
  1  A cell failed (OUT is still written), or doctor found a problem
  2  Wrong arguments, or BOOK can't be opened, or OUT can't be written
  3  LibreOffice is missing, didn't start or crashed, or your settings or your
     list of trusted workbooks can't be used
)";

[[noreturn]] void refuse_usage(const std::string& cause) {
    throw BadInput(cause + "\nTry `pyforcalc --help`.");
}

options::variables_map parse_arguments(const std::vector<std::string>& arguments) {
    options::options_description known;
    known.add_options()("help,h", "")("version", "")("trust", "")("read-only", "");
    known.add_options()("output,o", options::value<std::string>())("sheet", options::value<std::string>());
    known.add_options()("interpreter", options::value<std::string>());
    known.add_options()("word", options::value<std::vector<std::string>>()->default_value({}, ""));
    options::positional_options_description positional;
    positional.add("word", -1);
    // An abbreviation in someone's script would break when an option is added.
    const int style = options::command_line_style::default_style & ~options::command_line_style::allow_guessing;
    options::variables_map given;
    try {
        options::store(options::command_line_parser(arguments).options(known).positional(positional).style(style).run(),
                       given);
    } catch (const options::error& error) {
        refuse_usage(error.what());
    }
    return given;
}

RunArguments run_arguments(const std::vector<std::string>& words, const options::variables_map& given) {
    if (words.size() != 2) {
        refuse_usage("run takes one workbook, but got " + std::to_string(words.size() - 1));
    }
    if (given.contains("read-only")) {
        refuse_usage("--read-only is for mcp; run never changes BOOK");
    }
    if (!given.contains("output")) {
        refuse_usage("run needs a file to write: -o OUT");
    }
    RunArguments arguments{words[1], given["output"].as<std::string>(), {}, given.contains("trust")};
    if (given.contains("sheet")) {
        arguments.sheet = given["sheet"].as<std::string>();
    }
    return arguments;
}

McpArguments mcp_arguments(const std::vector<std::string>& words, const options::variables_map& given) {
    if (words.size() > 2) {
        refuse_usage("mcp takes at most one workbook, but got " + std::to_string(words.size() - 1));
    }
    if (given.contains("output") || given.contains("sheet")) {
        refuse_usage("mcp takes only the options --read-only and --trust");
    }
    McpArguments arguments{{}, given.contains("read-only"), given.contains("trust")};
    if (words.size() == 2) {
        arguments.book = words[1];
    }
    return arguments;
}

Status dispatch_trust(const std::vector<std::string>& words, const options::variables_map& given) {
    if (given.contains("output") || given.contains("sheet") || given.contains("trust") || given.contains("read-only")) {
        refuse_usage("trust takes no options");
    }
    if (words.size() == 2 && words[1] == "list") {
        return list_trust();
    }
    if (words.size() < 3 || (words[1] != "add" && words[1] != "remove")) {
        refuse_usage("trust takes add BOOK..., remove BOOK... or list");
    }
    const std::vector books(words.begin() + 2, words.end());
    return words[1] == "add" ? add_trust(books) : remove_trust(books);
}

Status dispatch(const std::vector<std::string>& arguments, const platform::StopSignals& signals) {
    const auto given = parse_arguments(arguments);
    const auto words = given["word"].as<std::vector<std::string>>();
    if (given.contains("help") || (!words.empty() && words.front() == "help")) {
        std::cout << usage;
        return Status::success;
    }
    if (given.contains("version")) {
        std::cout << "pyforcalc " PYFORCALC_VERSION "\n";
        return Status::success;
    }
    if (words.empty()) {
        std::cerr << usage;
        return Status::bad_input;
    }
    if (given.contains("interpreter") && words.front() != "doctor") {
        refuse_usage("--interpreter is for doctor; the other commands follow PYFORCALC_PYTHON and the setting");
    }
    if (words.front() == "run") {
        return run(run_arguments(words, given), signals);
    }
    if (words.front() == "mcp") {
        return mcp(mcp_arguments(words, given), signals);
    }
    if (words.front() == "trust") {
        return dispatch_trust(words, given);
    }
    if (words.front() != "doctor") {
        refuse_usage("there is no command \"" + words.front() + "\"; the commands are run, mcp, trust and doctor");
    }
    const bool names_interpreter = given.contains("interpreter");
    if (words.size() > 1 || given.size() > (names_interpreter ? 2U : 1U)) {
        refuse_usage("doctor takes no arguments but --interpreter PYTHON");
    }
    return doctor(signals, names_interpreter ? std::optional(given["interpreter"].as<std::string>()) : std::nullopt);
}

} // namespace
} // namespace pyforcalc::cli

int main(int argc, char** argv) {
    using namespace pyforcalc::cli;
    const pyforcalc::platform::StopSignals signals;
    try {
        return static_cast<int>(dispatch({argv + 1, argv + argc}, signals));
    } catch (const Stopped&) {
        signals.obey();
    } catch (const BadInput& error) {
        Console().say(error.what());
        return static_cast<int>(Status::bad_input);
    } catch (const std::exception& error) {
        Console().say(error.what());
        return static_cast<int>(Status::broken);
    }
}
