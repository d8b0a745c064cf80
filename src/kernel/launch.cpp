#include "kernel/launch.hpp"

#include "codec/egress.hpp"
#include "environment/interpreter.hpp"
#include "environment/package_store.hpp"
#include "environment/python_environment.hpp"
#include "environment/sandbox_plan.hpp"
#include "kernel/remote.hpp"
#include "platform/conventions.hpp"
#include "platform/scratch.hpp"
#include "platform/system.hpp"

#include <algorithm>

namespace pyforcalc::kernel {
namespace {

// Replacing the first path entry also keeps modules in the current folder from being imported.
constexpr const char* start_code = "import sys; sys.path[0] = sys.argv.pop(); from pyforcalc.main import main; main()";

constexpr const char* how_to_trust =
    "trust the workbook: choose Python > Trust This Workbook, or run `pyforcalc trust add FILE`.";

constexpr Seconds time_to_connect(15);

std::vector<std::string> worker_environment() {
    auto variables = environment::environment_for_python();
    std::ranges::copy(platform::allocator_variables(), std::back_inserter(variables));
    // A set of strings must have the same order in a new worker, which makes the variables of Python cells again.
    if (!platform::environment_variable("PYTHONHASHSEED")) {
        variables.emplace_back("PYTHONHASHSEED=0");
    }
    return variables;
}

using PackageFolders = std::vector<std::filesystem::path>;

// The worker itself adds the folders to its path, so nothing in them runs before the sandbox is in force.
std::vector<std::string> with_bootstrap(std::vector<std::string> command, const std::filesystem::path& package,
                                        const PackageFolders& folders = {}) {
    command.insert(command.end(), {"-c", start_code});
    command.insert(command.end(), folders.begin(), folders.end());
    command.push_back(package / "worker");
    return command;
}

// Only Python knows where its .pth files, wrapper scripts and start-up hooks lead. The worker that is asked runs
// outside the sandbox, and never gets a workbook's code or packages.
environment::PythonPlaces ask_for_places(const platform::Launch& launch, Seconds timeout) {
    Worker worker(launch, timeout);
    worker.configure({.cells_out = 1, .picture_bytes = 0, .output_bytes = kilobyte, .policy = {}}, timeout);
    const auto reply = worker.ask({.service = u"places"}, timeout);
    if (const auto* failure = std::get_if<codec::Failure>(&reply.result)) {
        throw Refusal("Python could not say where it is installed: " + failure->message);
    }
    auto places = environment::PythonPlaces::parse(codec::first_shown(reply.result).text);
    if (!places) {
        throw Refusal("Python could not say where it is installed");
    }
    return std::move(*places);
}

platform::Launch sandboxed(platform::Launch launch, const std::filesystem::path& package,
                           environment::PythonPlaces python, const PackageFolders& folders, const Limits& limits) {
    python.module_folders.insert(python.module_folders.end(), folders.begin(), folders.end());
    const auto scratch = platform::make_scratch();
    launch.command = with_bootstrap({python.program}, package, folders);
    launch.environment = environment::sandbox_environment(std::move(launch.environment), python, scratch);
    launch.folder = scratch;
    launch.offers_mailbox = true;
    launch.sandbox = {.readable = environment::readable_paths(python, platform::private_folder(), scratch),
                      .scratch = scratch,
                      .scratch_bytes = limits.scratch_bytes};
    return launch;
}

} // namespace

std::unique_ptr<Worker> start_worker(const std::filesystem::path& package, const std::string& interpreter_setting,
                                     const Limits& limits, const Access& access, environment::PlacesCache& places) {
    // A short time limit is meant for the code, not for a cold start.
    const auto time_to_start = std::clamp(Seconds(limits.timeout_seconds), Seconds(3), Seconds(60));
    const auto interpreter = environment::choose_interpreter(interpreter_setting);
    platform::Launch launch{.supervisor = package / "pyforcalc-supervisor",
                            .command = with_bootstrap(interpreter.command, package),
                            .environment = worker_environment(),
                            .memory_bytes = limits.memory_bytes,
                            .memory_share = limits.memory_share};
    if (interpreter.is_command()) {
        if (!access.is_trusted) {
            throw Refusal("The code wasn't run, because the interpreter is a command (" + interpreter.command.front() +
                          " ...), which can't be sandboxed. To run it, " + how_to_trust);
        }
        launch.command = reading_lines(interpreter.command);
        launch.folder = access.folder;
        return std::make_unique<Worker>(launch, std::max(time_to_start, time_to_connect), worker_as_line(package));
    }
    const auto folders =
        environment::module_folders_of(environment::PackageStore(access.packages.user_profile)
                                           .chosen(access.packages, interpreter.command.front(), access.is_trusted));
    if (access.is_trusted) {
        launch.command = with_bootstrap(interpreter.command, package, folders);
        launch.folder = access.folder;
        launch.offers_mailbox = true;
        return std::make_unique<Worker>(launch, time_to_start);
    }
    if (const auto obstacle = platform::sandbox_obstacle()) {
        throw Refusal("The code wasn't run, because it can't be sandboxed: " + *obstacle + ". To run it anyway, " +
                      how_to_trust);
    }
    // Not our own folder, which may be the one that the workbook came in.
    launch.folder = "/";
    const auto& python =
        places.find_or_ask(interpreter.command.front(), [&] { return ask_for_places(launch, time_to_start); });
    return std::make_unique<Worker>(sandboxed(launch, package, python, folders, limits), time_to_start);
}

} // namespace pyforcalc::kernel
