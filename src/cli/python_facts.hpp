#pragma once

#include "environment/interpreter.hpp"
#include "platform/terminal.hpp"

#include <string>
#include <vector>

namespace pyforcalc::cli {

struct PythonPackage {
    std::string name;
    std::string version; // empty if it isn't installed
    std::string error;   // why importing it fails
};

struct PythonFacts {
    std::string version;
    bool is_supported = false;
    std::string prefix;
    std::string kind; // venv, conda, debian or other
    std::vector<PythonPackage> packages;

    // Runs the interpreter. Throws std::runtime_error if it doesn't answer as a Python would.
    static PythonFacts ask(const environment::Interpreter& interpreter, const platform::StopSignals& signals);
};

// The command that installs those of `names` that it can for this interpreter, in the way that suits it.
std::string install_command(const PythonFacts& facts, const std::string& program, const std::vector<std::string>& names,
                            bool again);

} // namespace pyforcalc::cli
