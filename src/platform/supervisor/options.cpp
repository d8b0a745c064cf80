#include "platform/supervisor/options.hpp"

#include <stdexcept>
#include <string_view>

namespace pyforcalc::platform {

SupervisorOptions SupervisorOptions::parse(std::span<char*> words) {
    SupervisorOptions options;
    const auto sandbox = [&]() -> Sandbox& { return options.sandbox ? *options.sandbox : options.sandbox.emplace(); };
    for (; words.size() >= 2 && std::string_view(words[0]).starts_with("--"); words = words.subspan(2)) {
        const std::string_view name = words[0];
        if (name == "--folder") {
            options.folder = words[1];
        } else if (name == "--memory-share") {
            options.memory_share = std::stoull(words[1]);
        } else if (name == "--read") {
            sandbox().readable.emplace_back(words[1]);
        } else if (name == "--scratch") {
            sandbox().scratch = words[1];
        } else if (name == "--scratch-bytes") {
            sandbox().scratch_bytes = std::stoull(words[1]);
        } else if (name == "--landlock") {
            sandbox().landlock = std::stoi(words[1]);
        } else {
            throw std::invalid_argument("unknown option " + std::string(name));
        }
    }
    if (words.size() < 2) {
        throw std::invalid_argument("This program is started by the Python for Calc extension.");
    }
    options.memory_bytes = std::stoull(words[0]);
    options.command = &words[1];
    return options;
}

} // namespace pyforcalc::platform
