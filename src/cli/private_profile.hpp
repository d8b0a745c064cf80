#pragma once

#include "cli/installation.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::cli {

// Writes a throwaway profile into the empty `folder`, and gives the arguments that start an office on it. That office
// has the user's settings for the extension, their trust, no macros, and `extension` as its only extension.
// `interpreter` stands in for that setting.
std::vector<std::string> create_private_profile(const std::filesystem::path& folder, const Installation& office,
                                                const std::filesystem::path& extension,
                                                const std::optional<std::string>& interpreter);

} // namespace pyforcalc::cli
