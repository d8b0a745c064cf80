#include "platform/system.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

std::string dynamic_loader() {
    std::string path;
    ::dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* found) {
            if (object->dlpi_addr != ::getauxval(AT_BASE)) {
                return 0;
            }
            *static_cast<std::string*>(found) = object->dlpi_name;
            return 1;
        },
        &path);
    return path;
}

} // namespace

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<std::string> environment() {
    std::vector<std::string> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        variables.emplace_back(*variable);
    }
    return variables;
}

std::uint64_t physical_memory_bytes() {
    return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

bool is_main_thread() {
    return ::gettid() == ::getpid();
}

std::vector<std::string> libraries_on_stack() {
    constexpr int most_frames = 8192;
    std::vector<void*> frames(most_frames);
    frames.resize(static_cast<std::size_t>(::backtrace(frames.data(), most_frames)));
    std::vector<std::string> names;
    for (const void* frame : frames) {
        if (Dl_info info{}; ::dladdr(frame, &info) != 0 && info.dli_fname != nullptr) {
            auto name = std::filesystem::path(info.dli_fname).filename().string();
            if (names.empty() || names.back() != name) {
                names.push_back(std::move(name));
            }
        }
    }
    return names;
}

std::filesystem::path own_binary() {
    static const char anchor = 0;
    Dl_info info{};
    ::dladdr(&anchor, &info);
    return info.dli_fname != nullptr ? info.dli_fname : "";
}

std::vector<std::string> command_for_packaged(const std::filesystem::path& program) {
    if (::access(program.c_str(), X_OK) == 0) {
        return {program.string()};
    }
    return {dynamic_loader(), program.string()};
}

std::filesystem::path own_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace pyforcalc::platform
