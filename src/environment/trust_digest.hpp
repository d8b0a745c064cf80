#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

// Digests are SHA-256, in lower-case hexadecimal.
namespace pyforcalc::environment {

// `read` fills the start of a buffer and returns how much; 0 at the end.
std::string digest_of(const std::function<std::size_t(std::span<std::byte>)>& read);
std::string digest_of_bytes(std::string_view bytes);

// A file as it was at one moment.
struct FileVersion {
    std::filesystem::path path; // absolute, with no links
    std::string digest;

    // Throws std::runtime_error, with just the cause, unless `file` is an ordinary file that can be read.
    static FileVersion of(const std::filesystem::path& file);

    bool operator==(const FileVersion&) const = default;
};

// The digests of the ordinary files of this size that this process has open.
std::vector<std::string> digests_of_open_files(std::uint64_t size);

} // namespace pyforcalc::environment
