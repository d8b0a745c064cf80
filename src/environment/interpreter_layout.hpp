#pragma once

#include <compare>
#include <filesystem>
#include <optional>
#include <string>

// What the files around a Python program tell about it. Nothing here starts it.
namespace pyforcalc::environment {

struct PythonVersion {
    int major_number = 0;
    int minor_number = 0;

    auto operator<=>(const PythonVersion&) const = default;
    [[nodiscard]] std::string text() const;
};

bool is_program(const std::filesystem::path& file);

// The version in a name such as `python3.12`, if it has one.
std::optional<PythonVersion> version_in_name(const std::filesystem::path& file);

// Nothing for a program that only running would identify, such as a wrapper script.
std::optional<PythonVersion> python_version(const std::filesystem::path& program);

bool has_numpy(const std::filesystem::path& program, const std::filesystem::path& home);

bool is_bundled_with_office(const std::filesystem::path& program);

bool is_pyenv_shim(const std::filesystem::path& program);

// The program behind a shim, by `selected` (PYENV_VERSION) or else pyenv's global choice. A `.python-version` file
// doesn't count: the folder that a workbook came in must not choose the interpreter.
std::optional<std::filesystem::path> pyenv_target(const std::filesystem::path& shim, const std::string& selected);

} // namespace pyforcalc::environment
