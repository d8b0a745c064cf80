#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace pyforcalc::environment {

struct Interpreter {
    std::vector<std::string> command; // the program, by absolute path, and its first arguments
    std::string reason;               // why this one was chosen, for people

    // Such as `ssh host python3`: its Python may be anywhere, and its arguments may pass through a shell.
    [[nodiscard]] bool is_command() const { return command.size() > 1; }
};

// The message names the cause and the fix.
class NoInterpreter : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Everything that the choice depends on, apart from the setting and the file system.
struct InterpreterSearch {
    std::string override_value; // PYFORCALC_PYTHON
    std::string pyenv_version;  // PYENV_VERSION
    std::filesystem::path home;
    std::vector<std::filesystem::path> folders; // where to look for programs, in order

    static InterpreterSearch from_environment();
};

// PYFORCALC_PYTHON, else `setting`, else the first Python found that has numpy, else any Python found.
// Starts no program, so it is quick and can't hang on one. Throws NoInterpreter.
Interpreter choose_interpreter(const std::string& setting);
Interpreter choose_interpreter(const std::string& setting, const InterpreterSearch& search);

struct FoundInterpreter {
    std::string program;
    std::string description; // "Python 3.12, with numpy"
};

// Each usable Python that the search comes upon, once, in its order.
std::vector<FoundInterpreter> list_interpreters(const InterpreterSearch& search);

} // namespace pyforcalc::environment
