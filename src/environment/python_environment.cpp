#include "environment/python_environment.hpp"

#include "platform/system.hpp"

namespace pyforcalc::environment {

std::vector<std::string> environment_for_python() {
    auto variables = platform::environment();
    // LibreOffice points these at its own Python once it has loaded it.
    const bool is_offices_python =
        platform::environment_variable("PYTHONHOME").value_or("").find("python-core-") != std::string::npos;
    std::erase_if(variables, [&](const std::string& variable) {
        return variable.starts_with("PYTHONSAFEPATH=") ||
               (is_offices_python && (variable.starts_with("PYTHONHOME=") || variable.starts_with("PYTHONPATH=")));
    });
    return variables;
}

} // namespace pyforcalc::environment
