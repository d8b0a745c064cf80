#include "cli/capture.hpp"

#include "cli/failure.hpp"
#include "platform/line_channel.hpp"
#include "platform/spawn.hpp"

namespace pyforcalc::cli {

std::string capture(const std::vector<std::string>& command, const platform::StopSignals& signals) {
    constexpr std::chrono::seconds patience(60);
    constexpr std::size_t most_bytes = 64UL * 1024;
    auto [ours, theirs] = platform::socket_pair();
    platform::Process process({.command = command, .environment = {}, .descriptors = {nullptr, &theirs, &theirs}});
    theirs.close();

    const auto deadline = platform::Clock::now() + patience;
    platform::LineChannel lines(std::move(ours));
    std::string output;
    while (const auto line = lines.receive(deadline, signals.descriptor())) {
        output += (output.empty() ? "" : "\n") + *line;
        if (output.size() > most_bytes) {
            throw std::runtime_error(command.front() + " prints without end");
        }
    }
    if (signals.has_come()) {
        throw Stopped();
    }
    const auto exit = process.wait(deadline);
    if (!exit) {
        throw std::runtime_error(command.front() + " didn't answer in " + std::to_string(patience.count()) +
                                 " seconds");
    }
    if (!exit->succeeded()) {
        throw std::runtime_error(command.front() + " " + exit->describe() + (output.empty() ? "" : ":\n" + output));
    }
    return output;
}

} // namespace pyforcalc::cli
