#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::platform {

// Nothing if the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

// Every variable, as NAME=value.
std::vector<std::string> environment();

std::uint64_t physical_memory_bytes();

bool is_main_thread();

struct StackFrame {
    std::string library;  // the file's name, without its folder
    std::string function; // as "Class::method"; empty unless the library exports it
};

// The calls in progress on this thread, innermost first.
std::vector<StackFrame> frames_on_stack();

// This program's file, however it was started.
std::filesystem::path own_program();

// The shared library or program that holds this code.
std::filesystem::path own_binary();

// The words that run one of our programs, even if unpacking the extension dropped its execute permission.
std::vector<std::string> command_for_packaged(const std::filesystem::path& program);

} // namespace pyforcalc::platform
