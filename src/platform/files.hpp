#pragma once

#include "platform/descriptor.hpp"

#include <filesystem>
#include <string_view>
#include <system_error>

namespace pyforcalc::platform {

// Why this user can't read, or write, an existing file; no error if they can.
std::error_code check_readable(const std::filesystem::path& file);
std::error_code check_writable(const std::filesystem::path& file);

// Opens a file for appending, and creates it if need be. Throws std::system_error.
Descriptor open_log(const std::filesystem::path& file);

// Moves `finished` to `target` in one step, once its bytes are on the disk. A file that was there passes on its
// permissions, and its owner where that is allowed. Throws std::system_error.
void replace_file(const std::filesystem::path& finished, const std::filesystem::path& target);

// Empty if there is no such file.
std::string read_text(const std::filesystem::path& file);
// These three throw std::system_error.
void write_text(const std::filesystem::path& file, std::string_view text);
// In one step, and if the file is new, for this user alone. Hold a lock meanwhile.
void write_privately(const std::filesystem::path& file, std::string_view text);
// It gives up after a while, so that a stopped command can't freeze the office.
Descriptor lock_exclusively(const std::filesystem::path& file);

// Deletes the names of the local sockets that this process has bound, where they contain `part`.
void unlink_own_sockets(std::string_view part);

// This program's file, however it was started.
std::filesystem::path own_program();

} // namespace pyforcalc::platform
