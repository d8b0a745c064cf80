#include "platform/system.hpp"

#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <memory>
#include <sys/auxv.h>
#include <unistd.h>
#include <unordered_map>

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

StackFrame frame_returning_to(const void* address) {
    Dl_info info{};
    // After a function's last call, the return address is already in the next function.
    if (::dladdr(static_cast<const char*>(address) - 1, &info) == 0 || info.dli_fname == nullptr) {
        return {};
    }
    const std::unique_ptr<char, void (*)(void*)> signature(
        info.dli_sname != nullptr ? abi::__cxa_demangle(info.dli_sname, nullptr, nullptr, nullptr) : nullptr,
        std::free);
    const std::string function = signature ? signature.get() : "";
    return {.library = std::filesystem::path(info.dli_fname).filename().string(),
            .function = function.substr(0, function.find('('))};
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

std::vector<StackFrame> frames_on_stack() {
    constexpr int most_frames = 8192;
    std::vector<void*> addresses(most_frames);
    addresses.resize(static_cast<std::size_t>(::backtrace(addresses.data(), most_frames)));
    // Each look-up reads through all of a library's symbols.
    thread_local std::unordered_map<const void*, StackFrame> known;
    std::vector<StackFrame> frames;
    frames.reserve(addresses.size());
    for (const void* address : addresses) {
        const auto [entry, is_new] = known.try_emplace(address);
        if (is_new) {
            entry->second = frame_returning_to(address);
        }
        frames.push_back(entry->second);
    }
    return frames;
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
