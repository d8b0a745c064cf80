#include "environment/interpreter_layout.hpp"

#include "platform/conventions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <sstream>
#include <string_view>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace pyforcalc::environment {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored);
}

fs::path without_links(const fs::path& file) {
    std::error_code error;
    fs::path real = fs::canonical(file, error);
    return error ? file : real;
}

// Empty for anything but a regular file: opening a FIFO would block.
std::string start_of_file(const fs::path& file) {
    if (!is_plain_file(file)) {
        return {};
    }
    std::array<char, 8192> bytes{};
    std::ifstream stream(file, std::ios::binary);
    stream.read(bytes.data(), bytes.size());
    return {bytes.data(), static_cast<std::size_t>(stream.gcount())};
}

std::vector<std::string> names_starting_with(const fs::path& folder, std::string_view start) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (std::string name = entry->path().filename(); name.starts_with(start)) {
            names.push_back(std::move(name));
        }
    }
    return names;
}

std::optional<PythonVersion> parse_python_version(std::string_view text) {
    PythonVersion version;
    const char* end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, version.major_number);
    if (first.ec != std::errc{} || first.ptr == end || *first.ptr != '.' ||
        std::from_chars(first.ptr + 1, end, version.minor_number).ec != std::errc{}) {
        return std::nullopt;
    }
    return version;
}

struct VirtualEnvironment {
    fs::path folder;
    fs::path base_prefix;
    std::optional<PythonVersion> version;
    bool sees_base_packages = false;
};

// As in Python itself, the program's path counts as it is spelled: its links lead out of the environment.
std::optional<VirtualEnvironment> virtual_environment(const fs::path& program) {
    VirtualEnvironment environment;
    environment.folder = program.parent_path().parent_path();
    if (!is_plain_file(environment.folder / "pyvenv.cfg")) {
        return std::nullopt;
    }
    std::istringstream lines(start_of_file(environment.folder / "pyvenv.cfg"));
    for (std::string key, value, line; std::getline(lines, line);) {
        const auto equals = line.find('=');
        if (equals == std::string::npos) {
            continue;
        }
        key = boost::trim_copy(line.substr(0, equals));
        value = boost::trim_copy(line.substr(equals + 1));
        if (key == "home") {
            environment.base_prefix = without_links(value).parent_path();
        } else if (key == "version" || key == "version_info") {
            environment.version = parse_python_version(value);
        } else if (key == "include-system-site-packages") {
            environment.sees_base_packages = boost::to_lower_copy(value, std::locale::classic()) == "true";
        }
    }
    return environment;
}

bool holds_numpy(const fs::path& packages) {
    return is_plain_file(packages / "numpy/__init__.py");
}

bool prefix_has_numpy(const fs::path& prefix, const PythonVersion& version) {
    const std::string python = "python" + version.text();
    return holds_numpy(prefix / "lib" / python / "site-packages") ||
           holds_numpy(prefix / "lib64" / python / "site-packages") ||
           holds_numpy(prefix / "lib" / python / "dist-packages");
}

// Every Python 3 of a Debian system sees this folder, but its numpy is compiled for only some of them.
bool debian_has_numpy(const fs::path& prefix, const PythonVersion& version) {
    const fs::path numpy = prefix / "lib/python3/dist-packages/numpy";
    const std::string module = "_multiarray_umath.cpython-" + std::to_string(version.major_number) +
                               std::to_string(version.minor_number) + "-";
    return !names_starting_with(numpy / "_core", module).empty() ||
           !names_starting_with(numpy / "core", module).empty();
}

} // namespace

std::string PythonVersion::text() const {
    return std::to_string(major_number) + "." + std::to_string(minor_number);
}

bool is_program(const fs::path& file) {
    constexpr auto runnable = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
    std::error_code ignored;
    const auto status = fs::status(file, ignored);
    return fs::is_regular_file(status) && (status.permissions() & runnable) != fs::perms::none;
}

std::optional<PythonVersion> version_in_name(const fs::path& file) {
    constexpr std::string_view start = "python";
    const std::string name = file.filename();
    return name.starts_with(start) ? parse_python_version(std::string_view(name).substr(start.size())) : std::nullopt;
}

std::optional<PythonVersion> python_version(const fs::path& program) {
    const fs::path real = without_links(program);
    if (const auto version = version_in_name(real)) {
        return version;
    }
    if (const auto environment = virtual_environment(program)) {
        return environment->version;
    }
    if (start_of_file(real).starts_with("#!")) {
        return std::nullopt;
    }
    // A copy without a version in its name belongs to the standard library beside it, if there is just one.
    const fs::path libraries = real.parent_path().parent_path() / "lib";
    auto names = names_starting_with(libraries, "python");
    std::erase_if(names, [&](const std::string& name) { return !is_plain_file(libraries / name / "os.py"); });
    return names.size() == 1 ? version_in_name(names.front()) : std::nullopt;
}

bool has_numpy(const fs::path& program, const fs::path& home) {
    const auto version = python_version(program);
    if (!version) {
        return false;
    }
    fs::path prefix = without_links(program).parent_path().parent_path();
    if (const auto environment = virtual_environment(program)) {
        if (prefix_has_numpy(environment->folder, *version)) {
            return true;
        }
        if (!environment->sees_base_packages) {
            return false;
        }
        prefix = environment->base_prefix;
    }
    // Distributions send pip's packages for /usr/bin/python3 to /usr/local.
    return prefix_has_numpy(prefix, *version) || debian_has_numpy(prefix, *version) ||
           (prefix.filename() == "usr" && prefix_has_numpy(prefix / "local", *version)) ||
           (!home.empty() && prefix_has_numpy(home / ".local", *version));
}

bool is_bundled_with_office(const fs::path& program) {
    return is_plain_file(without_links(program).parent_path() / platform::office_program_name);
}

bool is_pyenv_shim(const fs::path& program) {
    return program.parent_path().filename() == "shims" &&
           start_of_file(program).find("PYENV_ROOT") != std::string::npos;
}

std::optional<fs::path> pyenv_target(const fs::path& shim, const std::string& selected) {
    const fs::path root = shim.parent_path().parent_path();
    std::string list = selected.empty() ? start_of_file(root / "version") : selected;
    std::ranges::replace(list, ':', ' ');
    std::istringstream names(list);
    for (std::string name; names >> name && name != "system";) {
        // `3.12` stands for the latest 3.12.x.
        auto installed = names_starting_with(root / "versions", name + ".");
        std::ranges::sort(installed, std::greater{},
                          [](const std::string& text) { return std::pair(text.size(), text); });
        installed.insert(installed.begin(), name);
        for (const auto& version : installed) {
            if (fs::path program = root / "versions" / version / "bin" / shim.filename(); is_program(program)) {
                return program;
            }
        }
    }
    return std::nullopt;
}

} // namespace pyforcalc::environment
