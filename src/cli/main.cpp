#include "cli/check.hpp"
#include "cli/code.hpp"
#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/doctor.hpp"
#include "cli/mcp.hpp"
#include "cli/packages.hpp"
#include "cli/record.hpp"
#include "cli/replay.hpp"
#include "cli/run.hpp"
#include "cli/run_many.hpp"
#include "cli/script.hpp"
#include "cli/trust.hpp"
#include "cli/usage.hpp"

#include <charconv>
#include <iostream>

namespace pyforcalc::cli {
namespace {

using platform::StopSignals;

BookArguments one_book(const CommandLine& line) {
    line.require_words(1, 1, "one workbook");
    return {.book = line.words()[1], .trust = line.has("trust")};
}

std::string required_output(const CommandLine& line, const std::string& what) {
    if (!line.has("output")) {
        refuse_usage(line.words().front() + " needs " + what);
    }
    return *line.value("output");
}

CsvDialect dialect_of(const CommandLine& line) {
    CsvDialect dialect;
    if (const auto name = line.value("separator")) {
        if (*name != "tab" && *name != "none" && (name->size() != 1 || *name == "\"")) {
            refuse_usage("--separator takes one character, tab or none, not \"" + *name + "\"");
        }
        dialect.separator = *name == "tab" ? '\t' : *name == "none" ? no_separator : name->front();
    }
    if (const auto sign = line.value("decimal")) {
        if (*sign != "." && *sign != ",") {
            refuse_usage("--decimal takes a point or a comma, not \"" + *sign + "\"");
        }
        dialect.decimal_sign = sign->front();
    }
    return dialect;
}

RunArguments run_arguments(const CommandLine& line) {
    if (line.has("for-excel") && line.has("values")) {
        refuse_usage(line.words().front() + " takes --for-excel or --values, not both");
    }
    return {.output = required_output(line, "a file to write: -o OUT"),
            .sheet = line.value("sheet"),
            .range = line.value("range"),
            .inputs = {.values = line.values("set"), .files = line.values("input"), .dialect = dialect_of(line)},
            .trust = line.has("trust"),
            .is_for_excel = line.has("for-excel"),
            .has_values_only = line.has("values")};
}

Status dispatch_run(const CommandLine& line, const StopSignals& signals) {
    const auto& words = line.words();
    line.require_words(1, words.size(), "at least one workbook");
    const auto arguments = run_arguments(line);
    if (is_output_pattern(arguments.output)) {
        return run_many({words.begin() + 1, words.end()}, arguments, signals);
    }
    if (words.size() > 2) {
        refuse_usage("-o FILE is for one workbook, but got " + std::to_string(words.size() - 1) +
                     ". Write -o DIR/, or a pattern such as -o DIR/{name}.pdf");
    }
    return run(words[1], arguments, signals);
}

Status dispatch_script(const CommandLine& line, const StopSignals& signals) {
    const auto& words = line.words();
    line.require_words(1, 2, "a Python file and at most one workbook");
    return script(words[1], words.size() == 3 ? std::optional(words[2]) : std::nullopt, run_arguments(line), signals);
}

Status dispatch_mcp(const CommandLine& line, const StopSignals& signals) {
    line.require_words(0, 1, "at most one workbook");
    if (line.has("create") && (line.words().size() == 1 || line.has("read-only"))) {
        refuse_usage("--create needs the name of a new workbook, and doesn't go with --read-only");
    }
    McpArguments arguments{{}, line.has("read-only"), line.has("trust"), line.has("create"), dialect_of(line)};
    if (line.words().size() == 2) {
        arguments.book = line.words()[1];
    }
    return mcp(arguments, signals);
}

Status dispatch_record(const CommandLine& line, const StopSignals& signals) {
    const auto book = one_book(line);
    return record(book, required_output(line, "a folder to write: -o DIR"), signals);
}

double tolerance_of(const std::string& text) {
    double tolerance = 0;
    const char* end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, tolerance);
    if (read.ec != std::errc() || read.ptr != end || !std::isfinite(tolerance) || tolerance < 0) {
        refuse_usage("--tolerance takes a number of 0 or more, such as 1e-9, not \"" + text + "\"");
    }
    return tolerance;
}

Status dispatch_replay(const CommandLine& line, const StopSignals& signals) {
    const auto against = line.value("against");
    const auto& words = line.words();
    if (line.has("compare") == against.has_value() || words.size() != (against ? 2U : 3U)) {
        refuse_usage("replay takes --compare A B, or A --against BOOK");
    }
    if (line.has("trust") && !against) {
        refuse_usage("--trust is for --against; --compare runs no code");
    }
    ReplayArguments arguments{words[1],
                              words.back(),
                              {line.has("budget-strict"), tolerance_of(line.value("tolerance").value_or("0"))},
                              line.has("json")};
    if (against) {
        arguments.b = BookArguments{.book = *against, .trust = line.has("trust")};
    }
    return replay(arguments, signals);
}

Status dispatch_check(const CommandLine& line, const StopSignals& signals) {
    if (line.has("json") && line.has("context")) {
        refuse_usage("check takes --json or --context, not both");
    }
    const auto as_words = line.has("context") ? CheckOutput::context : CheckOutput::text;
    return check(one_book(line), line.has("json") ? CheckOutput::json : as_words, signals);
}

Status dispatch_card(const CommandLine& line, const StopSignals& /*signals*/) {
    line.require_words(2, 2, "a workbook and a card's id");
    auto fields = Json::object();
    for (const char* field : {"lesson", "test"}) {
        if (const auto text = line.value(field)) {
            fields[field] = text->empty() ? Json() : Json(*text);
        }
    }
    if (auto tags = line.values("tag"); !tags.empty()) {
        std::erase(tags, "");
        fields["tags"] = tags.empty() ? Json() : Json(tags);
    }
    return annotate_card(line.words()[1], line.words()[2], fields);
}

Status dispatch_code(const CommandLine& line, const StopSignals& signals) {
    const auto& words = line.words();
    if (words.size() == 3 && words[1] == "export") {
        if (line.has("trust") || line.has("force")) {
            refuse_usage("--trust and --force are for code import; code export runs and changes nothing");
        }
        return export_code(words[2], line.value("output"), signals);
    }
    if (words.size() != 4 || words[1] != "import") {
        refuse_usage("code takes export BOOK [-o FILE], or import BOOK FILE -o OUT");
    }
    return import_code({.book = {.book = words[2], .trust = line.has("trust")},
                        .code = words[3],
                        .output = required_output(line, "a workbook to write: -o OUT"),
                        .force = line.has("force")},
                       signals);
}

Status dispatch_trust(const CommandLine& line, const StopSignals& /*signals*/) {
    const auto& words = line.words();
    if (words.size() == 2 && words[1] == "list") {
        return list_trust();
    }
    if (words.size() < 3 || (words[1] != "add" && words[1] != "remove")) {
        refuse_usage("trust takes add BOOK..., remove BOOK... or list");
    }
    const std::vector books(words.begin() + 2, words.end());
    return words[1] == "add" ? add_trust(books) : remove_trust(books);
}

Status dispatch_doctor(const CommandLine& line, const StopSignals& signals) {
    line.require_words(0, 0, "no arguments besides --interpreter PYTHON");
    return doctor(signals, line.value("interpreter"));
}

Status dispatch(const std::vector<std::string>& arguments, const StopSignals& signals) {
    const CommandLine line(arguments);
    const auto& words = line.words();
    if (line.has("help") || (!words.empty() && words.front() == "help")) {
        std::cout << usage;
        return Status::success;
    }
    if (line.has("version")) {
        std::cout << "pyforcalc " PYFORCALC_VERSION "\n";
        return Status::success;
    }
    if (words.empty()) {
        std::cerr << usage;
        return Status::bad_input;
    }
    std::string names;
    for (const auto& [name, command] :
         {std::pair("run", &dispatch_run), std::pair("script", &dispatch_script), std::pair("mcp", &dispatch_mcp),
          std::pair("record", &dispatch_record), std::pair("replay", &dispatch_replay),
          std::pair("check", &dispatch_check), std::pair("card", &dispatch_card), std::pair("code", &dispatch_code),
          std::pair("trust", &dispatch_trust), std::pair("packages", &packages),
          std::pair("doctor", &dispatch_doctor)}) {
        if (words.front() == name) {
            line.require_own_options();
            return command(line, signals);
        }
        names.append(names.empty() ? "" : ", ").append(name);
    }
    refuse_usage("there is no command \"" + words.front() + "\"; the commands are " + names);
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
