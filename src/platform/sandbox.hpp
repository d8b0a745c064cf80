#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::platform {

// The kernel's Landlock version; 0 if it has none, or has it switched off.
int landlock_version();

// Why this kernel can't sandbox, and what to do about it; nothing if it can.
std::optional<std::string> sandbox_obstacle();
inline constexpr const char* how_to_get_a_sandbox =
    "use such a system; in a container, allow the landlock and seccomp system calls.";
// What enforces it.
std::string describe_sandbox();

// What a sandboxed program and its descendants may touch.
struct Sandbox {
    std::vector<std::filesystem::path> readable; // files and folders; missing ones are ignored
    std::filesystem::path scratch;               // an empty folder, which is deleted when the program ends
    std::uint64_t scratch_bytes = 0;
    int landlock = landlock_version(); // what older versions can't restrict, the system call filter refuses outright
};

} // namespace pyforcalc::platform
