#include "kernel/launch.hpp"

#include "kernel/interpreter.hpp"
#include "platform/system.hpp"

namespace pyforcalc::kernel {
namespace {

// Replacing the first path entry also keeps modules in the current folder from being imported.
constexpr const char* bootstrap = "import sys; sys.path[0] = sys.argv.pop(); from pyforcalc.main import main; main()";

std::vector<std::string> worker_environment() {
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

} // namespace

platform::Launch plan_launch(const std::filesystem::path& package, const std::string& interpreter_setting,
                             std::uint64_t memory_bytes) {
    auto command = choose_interpreter(interpreter_setting).command;
    command.insert(command.end(), {"-c", bootstrap, (package / "worker").string()});
    return {.supervisor = package / "pyforcalc-supervisor",
            .command = std::move(command),
            .environment = worker_environment(),
            .memory_bytes = memory_bytes};
}

} // namespace pyforcalc::kernel
