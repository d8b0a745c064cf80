#include "ui/settings/doctor_run.hpp"

#include "environment/python_environment.hpp"
#include "platform/line_channel.hpp"
#include "platform/spawn.hpp"
#include "platform/system.hpp"
#include "workbook/client_setup.hpp"

namespace pyforcalc::ui {
namespace {

std::vector<std::string> doctors_environment(const Reference<XComponentContext>& context) {
    const auto ours = calc::variables_for_command(context);
    auto variables = environment::environment_for_python();
    std::erase_if(variables, [&](const std::string& variable) {
        const auto name = variable.substr(0, variable.find('='));
        return name == "PYFORCALC_PYTHON" || ours.contains(name);
    });
    for (const auto& [name, value] : ours) {
        variables.emplace_back(name).append("=").append(value);
    }
    return variables;
}

void relay_report(platform::SpawnOptions options, const Errand::Say& say) {
    constexpr std::chrono::minutes patience(5);
    auto [ours, theirs] = platform::socket_pair();
    options.descriptors = {nullptr, &theirs, &theirs};
    platform::Process doctor(options);
    theirs.close();

    const auto deadline = platform::Clock::now() + patience;
    platform::LineChannel report(std::move(ours));
    while (auto line = report.receive(deadline)) {
        say(std::move(*line));
    }
    const auto exit = doctor.wait(deadline);
    if (!exit) {
        say("The test was stopped after " + std::to_string(patience.count()) + " minutes.");
    } else if (exit->signal != 0 || exit->code > 1) {
        say("The test " + exit->describe() + ".");
    }
}

} // namespace

Errand::Work doctor_run(const Reference<XComponentContext>& context, const std::string& interpreter) {
    auto command = platform::command_for_packaged(platform::own_binary().parent_path() / "pyforcalc");
    command.insert(command.end(), {"doctor", "--interpreter", interpreter});
    const platform::SpawnOptions options{
        .command = std::move(command), .environment = doctors_environment(context), .descriptors = {}};
    return [options](const Errand::Say& say) { relay_report(options, say); };
}

} // namespace pyforcalc::ui
