#include "platform/supervisor/descendants.hpp"

#include "platform/descriptor.hpp"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <map>
#include <sys/wait.h>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

int parent_of(const std::filesystem::path& process) {
    // "pid (name) S parent ...", where the name may itself hold a bracket.
    const auto line = read_proc_file(process / "stat");
    const auto name_end = line.rfind(')');
    if (name_end == std::string::npos || name_end + 4 >= line.size()) {
        return 0;
    }
    return static_cast<int>(std::strtol(&line[name_end + 4], nullptr, 10));
}

} // namespace

std::string read_proc_file(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text(4096, '\0');
    text.resize(read_some(file, std::as_writable_bytes(std::span(text))).value_or(0));
    return text;
}

std::vector<int> list_descendants() {
    std::multimap<int, int> children;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
         entry.increment(error)) {
        if (const auto id = static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10)); id > 0) {
            children.emplace(parent_of(entry->path()), id);
        }
    }
    std::vector<int> family{::getpid()};
    for (std::size_t next = 0; next < family.size(); ++next) {
        while (const auto child = children.extract(family[next])) {
            family.push_back(child.mapped());
        }
    }
    family.erase(family.begin());
    return family;
}

void kill_and_reap_descendants() {
    while (true) {
        const auto reaped = ::waitpid(-1, nullptr, WNOHANG | __WALL);
        if (reaped < 0) {
            return;
        }
        if (reaped == 0) {
            for (const int id : list_descendants()) {
                ::kill(-id, SIGKILL);
                ::kill(id, SIGKILL);
            }
            ::usleep(1000);
        }
    }
}

} // namespace pyforcalc::platform
