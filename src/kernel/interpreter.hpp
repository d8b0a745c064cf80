#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace pyforcalc::kernel {

struct Interpreter {
    std::vector<std::string> command; // the program, by absolute path, and its first arguments
    std::string reason;               // why this one was chosen, for people
};

// The message names the cause and the fix.
class NoInterpreter : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// PYFORCALC_PYTHON, else `setting`, else the first Python found that has numpy, else any Python found.
// Throws NoInterpreter.
Interpreter choose_interpreter(const std::string& setting);

} // namespace pyforcalc::kernel
