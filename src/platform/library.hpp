#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace pyforcalc::platform {

// Loads a shared library into this process for good. Gives the loader's message if it can't.
std::optional<std::string> load_library(const std::filesystem::path& file);

} // namespace pyforcalc::platform
