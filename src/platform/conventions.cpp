#include "platform/conventions.hpp"

#include "platform/system.hpp"

#include <algorithm>
#include <sstream>

namespace pyforcalc::platform {

std::filesystem::path home_folder() {
    return environment_variable("HOME").value_or("");
}

std::filesystem::path private_folder() {
    return environment_variable("HOME").value_or("/home");
}

std::filesystem::path settings_folder() {
    return environment_variable("XDG_CONFIG_HOME")
        .value_or(environment_variable("HOME").value_or("/nonexistent") + "/.config");
}

std::filesystem::path temporary_folder() {
    return environment_variable("TMPDIR").value_or("/tmp");
}

Paths font_folders_in(const std::filesystem::path& home) {
    return {home / ".fonts", home / ".local/share/fonts"};
}

// A relative folder would let the folder that a workbook came in supply a program.
Paths program_folders() {
    Paths folders;
    std::istringstream path(environment_variable("PATH").value_or(""));
    for (std::string folder; std::getline(path, folder, ':');) {
        if (folder.starts_with('/')) {
            folders.emplace_back(folder);
        }
    }
    return folders;
}

Paths usual_python_folders(const std::filesystem::path& home) {
    Paths folders{"/usr/local/bin", "/usr/bin"};
    for (const char* folder :
         {".local/bin", ".pyenv/shims", "miniforge3/bin", "mambaforge/bin", "miniconda3/bin", "anaconda3/bin"}) {
        if (home.is_absolute()) {
            folders.push_back(home / folder);
        }
    }
    folders.emplace_back("/opt/conda/bin");
    return folders;
}

Paths usual_office_folders() {
    Paths versions;
    std::error_code ignored;
    std::copy_if(
        std::filesystem::directory_iterator("/opt", ignored), {}, std::back_inserter(versions),
        [](const std::filesystem::path& folder) { return folder.filename().string().starts_with("libreoffice"); });
    std::ranges::sort(versions, std::greater());
    // The last of these is where the Flatpak has it, seen from inside.
    versions.insert(versions.begin(), {"/usr/lib/libreoffice", "/usr/lib64/libreoffice", "/app/libreoffice"});
    return versions;
}

std::vector<std::string> uno_library_names() {
    return {"libuno_sal.so.3", "libuno_salhelpergcc3.so.3", "libuno_cppu.so.3", "libuno_cppuhelpergcc3.so.3"};
}

Paths paths_for_any_program() {
    return {// Programs, libraries and their data
            "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
            "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/share", "/nix/store", "/gnu/store",
            // What they read as they start
            "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/locale.alias", "/etc/mime.types",
            "/etc/os-release", "/etc/fonts", "/var/cache/fontconfig", "/etc/matplotlibrc", "/dev/zero", "/dev/random",
            "/dev/urandom",
            // Fedora's numpy crashes if it can see one of these folders and not open it.
            "/etc/flexiblasrc", "/etc/flexiblasrc.d", "/etc/flexiblas64rc", "/etc/flexiblas64rc.d",
            // The size of the machine, for thread pools
            "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
            "/sys/kernel/mm/transparent_hugepage", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
            "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
            // The worker's own, since it is the worker that opens them
            "/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"};
}

bool is_for_the_runtime(std::string_view variable) {
    const auto name = variable.substr(0, variable.find('='));
    return name == "LD_LIBRARY_PATH" || name == "MALLOC_MMAP_THRESHOLD_" || name == "MALLOC_TRIM_THRESHOLD_" ||
           name == "GLIBC_TUNABLES";
}

std::vector<std::string> allocator_variables() {
    // Memory that one call frees is kept for the next, which would otherwise fault in each page of its ranges again.
    std::vector<std::string> variables{"MALLOC_MMAP_THRESHOLD_=16777216", "MALLOC_TRIM_THRESHOLD_=50331648"};
    if (!environment_variable("GLIBC_TUNABLES")) {
        variables.emplace_back("GLIBC_TUNABLES=glibc.malloc.hugetlb=1"); // fewer faults for what is larger still
    }
    // Arrow's own allocator reserves a gigabyte at once, and the memory limit would count that as used.
    if (!environment_variable("ARROW_DEFAULT_MEMORY_POOL")) {
        variables.emplace_back("ARROW_DEFAULT_MEMORY_POOL=system");
    }
    return variables;
}

std::vector<std::string> variables_for_sandbox(const std::filesystem::path& scratch,
                                               const std::filesystem::path& own_folder) {
    // Libraries ask for the user's name, and the list of users can't be read.
    return {"HOME=" + scratch.string(), "TMPDIR=" + scratch.string(), "PATH=" + own_folder.string() + ":/usr/bin:/bin",
            "USER=sandbox", "LOGNAME=sandbox"};
}

std::string command_to_install(const std::vector<std::string>& packages, bool again) {
    std::string command = again ? "sudo apt install --reinstall" : "sudo apt install";
    for (const auto& package : packages) {
        command += " python3-" + package;
    }
    return command;
}

} // namespace pyforcalc::platform
