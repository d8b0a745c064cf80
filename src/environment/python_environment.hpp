#pragma once

#include <string>
#include <vector>

namespace pyforcalc::environment {

// Our environment, as NAME=value, without the variables that would mislead the user's Python.
std::vector<std::string> environment_for_python();

} // namespace pyforcalc::environment
