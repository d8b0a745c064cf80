#pragma once

#include "platform/descriptor.hpp"

#include <array>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>
#include <vector>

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

// These two throw std::runtime_error with just the cause. The second returns 0 at the end.
Descriptor open_ordinary_file(const std::filesystem::path& file);
std::size_t read_from_file(const Descriptor& file, std::span<std::byte> buffer);

// Paths that lead to the ordinary files of this size that this process has open, even deleted ones.
std::vector<std::filesystem::path> own_open_files(std::uint64_t size);

// Changes whenever the file does, or comes or goes.
using FileStamp = std::array<std::int64_t, 5>;
FileStamp stamp_of(const std::filesystem::path& file);

} // namespace pyforcalc::platform
