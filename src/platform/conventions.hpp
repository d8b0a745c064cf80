#pragma once

// Where this kind of system keeps things, and what it calls them. docs/internals/porting.md lists what a port supplies.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::platform {

using Paths = std::vector<std::filesystem::path>;

// The user's folders. The first is empty if it isn't known.
std::filesystem::path home_folder();
// That, or else the folder that holds the home folders.
std::filesystem::path private_folder();
std::filesystem::path settings_folder();
std::filesystem::path temporary_folder();
Paths font_folders_in(const std::filesystem::path& home);

// The absolute ones on PATH.
Paths program_folders();
// Where Pythons are installed, on PATH or not.
Paths usual_python_folders(const std::filesystem::path& home);
// Where LibreOffice is installed, if PATH doesn't lead there.
Paths usual_office_folders();

inline constexpr const char* office_program_name = "soffice.bin";
inline constexpr const char* calc_library_name = "libsclo.so";
inline constexpr const char* own_library_name = "libpyforcalc.so";
// Those that our library needs, each after its own needs.
std::vector<std::string> uno_library_names();

// What a sandboxed program must be able to read, whatever it is.
Paths paths_for_any_program();

// These three deal in NAME=value.
// Whether it tells the loader or the allocator how to work.
bool is_for_the_runtime(std::string_view variable);
// They suit a program that gets large buffers and frees them, again and again.
std::vector<std::string> allocator_variables();
// The program's home and temporary files are in `scratch`, and it finds programs in `own_folder` first.
std::vector<std::string> variables_for_sandbox(const std::filesystem::path& scratch,
                                               const std::filesystem::path& own_folder);
inline constexpr const char* temporary_folder_variable = "TMPDIR=";
inline constexpr const char* home_variable = "HOME=";

// The folder on the path of a Python whose packages come from the system's own installer, and that installer's command.
inline constexpr const char* system_package_folder = "/usr/lib/python3/dist-packages";
std::string command_to_install(const std::vector<std::string>& packages, bool again);
// For the end of a sentence that asks the user to install it.
inline constexpr const char* how_to_install_calc = "(on Debian or Ubuntu: sudo apt install libreoffice-calc)";
inline constexpr const char* how_to_install_python =
    "(on Debian or Ubuntu: sudo apt install python3 python3-numpy python3-pandas)";

} // namespace pyforcalc::platform
