#include "environment/interpreter.hpp"

#include <cstdlib>
#include <optional>
#include <set>
#include <string_view>

#include <boost/algorithm/string/trim.hpp>

#include "environment/command_words.hpp"
#include "environment/interpreter_layout.hpp"
#include "platform/confinement.hpp"
#include "platform/conventions.hpp"
#include "platform/system.hpp"

namespace pyforcalc::environment {
namespace {

namespace fs = std::filesystem;

constexpr PythonVersion oldest_python{3, 9};
constexpr int newest_minor_tried = 20;

std::string variable_or_empty(const char* name) {
    return platform::environment_variable(name).value_or("");
}

// A path as pasted from a terminal, a file manager or a web page.
std::string without_pasted_quotes(const std::string& pasted) {
    using Quotes = std::pair<std::string_view, std::string_view>;
    std::string text = boost::trim_copy(pasted, std::locale::classic());
    for (const auto& [open, close] : {Quotes{"\"", "\""}, Quotes{"'", "'"}, Quotes{"“", "”"}, Quotes{"‘", "’"}}) {
        if (text.size() >= open.size() + close.size() && text.starts_with(open) && text.ends_with(close)) {
            return text.substr(open.size(), text.size() - open.size() - close.size());
        }
    }
    return text;
}

struct ExplicitChoice {
    std::string text;
    std::string source;
    bool may_be_relative = false; // a variable is set for one working folder; a setting outlives it

    [[noreturn]] void refuse(const std::string& problem) const {
        throw NoInterpreter(source + " is \"" + text + "\", but " + problem +
                            ". Set it to a Python program, a venv or conda folder or a command, or clear it.");
    }
};

std::optional<fs::path> find_choice(const ExplicitChoice& choice, const InterpreterSearch& search) {
    if ((choice.text == "~" || choice.text.starts_with("~/")) && !search.home.empty()) {
        return search.home.string() + choice.text.substr(1);
    }
    if (choice.text.starts_with('/')) {
        return choice.text;
    }
    const bool bare_name = choice.text.find('/') == std::string::npos;
    for (const auto& folder : search.folders) {
        if (bare_name && is_program(folder / choice.text)) {
            return folder / choice.text;
        }
    }
    std::error_code ignored;
    if (choice.may_be_relative && fs::exists(choice.text, ignored)) {
        return fs::absolute(choice.text, ignored);
    }
    return std::nullopt;
}

fs::path locate_choice(const ExplicitChoice& choice, const InterpreterSearch& search) {
    if (auto found = find_choice(choice, search)) {
        return std::move(*found);
    }
    if (choice.text.find('/') == std::string::npos) {
        choice.refuse("there is no such program on PATH");
    }
    choice.refuse(choice.may_be_relative ? "it doesn't exist" : "that isn't a full path");
}

fs::path program_in_folder(const ExplicitChoice& choice, const fs::path& folder) {
    std::error_code ignored;
    for (const char* name : {"bin/python3", "bin/python", "python3", "python"}) {
        if (is_program(folder / name)) {
            return folder / name;
        }
    }
    choice.refuse(fs::is_symlink(folder / "bin/python", ignored)
                      ? "the Python that this environment was made from is gone"
                      : "that folder has no bin/python");
}

Interpreter use_path(const ExplicitChoice& choice, const InterpreterSearch& search) {
    fs::path program = locate_choice(choice, search);
    std::error_code error;
    const auto status = fs::status(program, error);
    if (fs::is_directory(status)) {
        program = program_in_folder(choice, program);
    } else if (status.type() == fs::file_type::not_found) {
        choice.refuse(fs::is_symlink(program, error) ? "it is a link to a file that is gone" : "it doesn't exist");
    } else if (error) {
        choice.refuse("it can't be read (" + error.message() + ")");
    } else if (!is_program(program)) {
        choice.refuse("that file isn't executable");
    }
    if (is_pyenv_shim(program)) {
        program = pyenv_target(program, search.pyenv_version).value_or(program);
    }
    if (const auto version = python_version(program); version && *version < oldest_python) {
        choice.refuse("that is Python " + version->text() + " and " + oldest_python.text() + " or later is needed");
    }
    return {{program.string()}, choice.source + " names it"};
}

// A path that exists is a path, whatever spaces or quotes it holds.
Interpreter use_choice(const std::string& typed, const ExplicitChoice& choice, const InterpreterSearch& search) {
    std::error_code ignored;
    if (const auto path = find_choice(choice, search); path && fs::exists(fs::symlink_status(*path, ignored))) {
        return use_path(choice, search);
    }
    auto words = split_command(typed);
    if (words && (words->size() == 1 || words->front().starts_with("“") || words->front().starts_with("‘"))) {
        words = split_command(choice.text); // all of it was pasted in quotes
    }
    if (!words) {
        choice.refuse("no such path exists, and as a command it leaves a quote open");
    }
    if (words->size() < 2) {
        return use_path(choice, search);
    }
    const auto program = find_choice({words->front(), choice.source, choice.may_be_relative}, search);
    if (!program || !is_program(*program)) {
        choice.refuse("it doesn't exist as a path, and as a command its first word is no program");
    }
    words->front() = program->string();
    return {std::move(*words), choice.source + " is this command"};
}

// Every folder's default Python comes before any that only has a numbered name.
std::vector<std::vector<std::string>> program_names_by_preference() {
    std::vector<std::string> numbered;
    for (int minor_number = newest_minor_tried; minor_number >= oldest_python.minor_number; --minor_number) {
        numbered.push_back("python3." + std::to_string(minor_number));
    }
    return {{"python3", "python"}, numbered};
}

std::optional<fs::path> candidate_at(const fs::path& file, const InterpreterSearch& search) {
    if (!is_program(file) || is_bundled_with_office(file)) {
        return std::nullopt;
    }
    return is_pyenv_shim(file) ? pyenv_target(file, search.pyenv_version) : file;
}

std::vector<fs::path> places_to_look(const InterpreterSearch& search) {
    std::vector<fs::path> files;
    for (const auto& names : program_names_by_preference()) {
        for (const auto& folder : search.folders) {
            for (const auto& name : names) {
                files.push_back(folder / name);
            }
        }
    }
    return files;
}

Interpreter search_for_python(const InterpreterSearch& search) {
    std::optional<fs::path> without_numpy;
    std::optional<fs::path> unidentified;
    std::string too_old;
    for (const auto& file : places_to_look(search)) {
        const auto program = candidate_at(file, search);
        if (!program) {
            continue;
        }
        const auto version = python_version(*program);
        if (!version) {
            unidentified = unidentified.value_or(*program);
        } else if (*version < oldest_python) {
            too_old = " (" + program->string() + " is " + version->text() + ")";
        } else if (has_numpy(*program, search.home)) {
            return {{program->string()}, "it is the first Python found that has numpy"};
        } else {
            without_numpy = without_numpy.value_or(*program);
        }
    }
    if (const auto program = without_numpy ? without_numpy : unidentified) {
        return {{program->string()}, "it is the first Python found, and none was seen to have numpy"};
    }
    throw NoInterpreter(
        "No Python " + oldest_python.text() + " or later was found" + too_old + ". " +
        platform::confinement_advice().value_or(std::string("Install one ") + platform::how_to_install_python +
                                                ", or name one in PYFORCALC_PYTHON or the Interpreter setting."));
}

} // namespace

InterpreterSearch InterpreterSearch::from_environment() {
    InterpreterSearch search{variable_or_empty("PYFORCALC_PYTHON"), variable_or_empty("PYENV_VERSION"),
                             platform::home_folder(), platform::program_folders()};
    // An office started from the desktop lacks what the shell's start-up files add to PATH.
    std::ranges::copy(platform::usual_python_folders(search.home), std::back_inserter(search.folders));
    return search;
}

Interpreter choose_interpreter(const std::string& setting) {
    return choose_interpreter(setting, InterpreterSearch::from_environment());
}

Interpreter choose_interpreter(const std::string& setting, const InterpreterSearch& search) {
    if (auto text = without_pasted_quotes(search.override_value); !text.empty()) {
        return use_choice(search.override_value, {std::move(text), "PYFORCALC_PYTHON", true}, search);
    }
    if (auto text = without_pasted_quotes(setting); !text.empty()) {
        return use_choice(setting, {std::move(text), "The Interpreter setting", false}, search);
    }
    return search_for_python(search);
}

std::vector<FoundInterpreter> list_interpreters(const InterpreterSearch& search) {
    std::vector<FoundInterpreter> found;
    std::set<std::pair<fs::path, fs::path>> seen;
    for (const auto& file : places_to_look(search)) {
        const auto program = candidate_at(file, search);
        std::error_code ignored;
        // A venv's Python is a link to another, and differs from it only by its folder.
        if (!program ||
            !seen.emplace(fs::canonical(program->parent_path(), ignored), fs::canonical(*program, ignored)).second) {
            continue;
        }
        if (const auto version = python_version(*program); !version) {
            found.push_back({*program, "version unknown"});
        } else if (*version >= oldest_python) {
            found.push_back(
                {*program, "Python " + version->text() + (has_numpy(*program, search.home) ? ", with numpy" : "")});
        }
    }
    return found;
}

} // namespace pyforcalc::environment
