#pragma once

// What sandboxed code is given.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::environment {

struct PythonPlaces {
    std::filesystem::path program;
    std::filesystem::path user_base;
    std::filesystem::path user_site; // may not exist yet
    std::vector<std::filesystem::path> prefixes;
    std::vector<std::filesystem::path> module_folders;

    // From the answer of the worker's `places` service. Nothing if that names no program.
    static std::optional<PythonPlaces> parse(std::u16string_view answer);
    // The same in bytes, and the reverse of that.
    static std::optional<PythonPlaces> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

std::vector<std::filesystem::path> readable_paths(const PythonPlaces& python, const std::filesystem::path& home,
                                                  const std::filesystem::path& scratch);

// `ours` holds NAME=value, as does the result.
std::vector<std::string> sandbox_environment(std::vector<std::string> ours, const PythonPlaces& python,
                                             const std::filesystem::path& scratch);

} // namespace pyforcalc::environment
