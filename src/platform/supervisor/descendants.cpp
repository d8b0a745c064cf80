#include "platform/supervisor/descendants.hpp"

#include "platform/descriptor.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <string_view>
#include <sys/wait.h>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

long parent_of(const std::filesystem::path& process) {
    const Descriptor file(::open((process / "stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 256> line{};
    read_some(file, std::as_writable_bytes(std::span(line).first(line.size() - 1)));
    // "pid (name) S parent ...", where the name may itself hold a bracket.
    const std::string_view text(line.data());
    const auto name_end = text.rfind(')');
    if (name_end == std::string_view::npos || name_end + 4 >= text.size()) {
        return 0;
    }
    return std::strtol(&line.at(name_end + 4), nullptr, 10);
}

void kill_children() {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (id > 0 && parent_of(entry.path()) == ::getpid()) {
            ::kill(-id, SIGKILL);
            ::kill(id, SIGKILL);
        }
    }
}

} // namespace

void kill_descendants() {
    while (true) {
        const auto reaped = ::waitpid(-1, nullptr, WNOHANG | __WALL);
        if (reaped < 0) {
            return;
        }
        if (reaped == 0) {
            kill_children();
            ::usleep(1000);
        }
    }
}

} // namespace pyforcalc::platform
