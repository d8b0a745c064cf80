#pragma once

// A folder that a hostile program has had the run of: it may be nested without end, or made unreadable.

#include <cstdint>
#include <filesystem>

namespace pyforcalc::platform {

// A new folder for this user alone, among the temporary files. Throws std::system_error.
std::filesystem::path make_scratch();

// Counts each entry as at least a block, and stops counting past `enough`. Nesting too deep to count is past it.
std::uint64_t scratch_size(const std::filesystem::path& folder, std::uint64_t enough);

// Follows no link.
void remove_scratch(const std::filesystem::path& folder) noexcept;

} // namespace pyforcalc::platform
