#include "environment/sandbox_plan.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::environment {
namespace {

constexpr std::array system_paths{
    // Programs, libraries and their data
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/bin",
    "/usr/local/lib", "/usr/local/lib64", "/usr/local/share", "/nix/store", "/gnu/store",
    // What they read as they start
    "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/locale.alias", "/etc/mime.types", "/etc/os-release",
    "/etc/fonts", "/var/cache/fontconfig", "/etc/matplotlibrc", "/dev/zero", "/dev/random", "/dev/urandom",
    // The size of the machine, for thread pools
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
    "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    // The worker's own, since it is the worker that opens them
    "/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"};

constexpr std::array kept_variables{"LANG=",
                                    "LANGUAGE=",
                                    "LC_ALL=",
                                    "LC_CTYPE=",
                                    "LC_COLLATE=",
                                    "LC_MONETARY=",
                                    "LC_NUMERIC=",
                                    "LC_TIME=",
                                    "TZ=",
                                    "LD_LIBRARY_PATH=",
                                    "PYTHONPATH=",
                                    "PYTHONHOME=",
                                    "PYTHONNOUSERSITE=",
                                    "PYTHONHASHSEED=",
                                    "MALLOC_MMAP_THRESHOLD_=",
                                    "MALLOC_TRIM_THRESHOLD_=",
                                    "GLIBC_TUNABLES=",
                                    "OMP_NUM_THREADS=",
                                    "MKL_NUM_THREADS=",
                                    "POLARS_MAX_THREADS=",
                                    "OPENBLAS_NUM_THREADS=",
                                    "OPENBLAS_CORETYPE=",
                                    "OPENBLAS_L2_SIZE="};

bool holds(const std::filesystem::path& folder, const std::filesystem::path& inner) {
    std::error_code ignored;
    const auto real_inner = std::filesystem::weakly_canonical(inner, ignored);
    const auto real_folder = std::filesystem::canonical(folder, ignored);
    return std::ranges::mismatch(real_folder, real_inner).in1 == real_folder.end();
}

} // namespace

std::optional<PythonPlaces> PythonPlaces::parse(std::u16string_view answer) {
    std::string text;
    std::ranges::transform(answer, std::back_inserter(text), [](char16_t unit) { return static_cast<char>(unit); });
    return parse(text);
}

std::string PythonPlaces::text() const {
    auto text = program.string();
    for (const auto& paths : {std::vector{user_base, user_site}, prefixes, module_folders}) {
        for (const auto& path : paths) {
            text += '\0' + path.string();
        }
    }
    return text;
}

std::optional<PythonPlaces> PythonPlaces::parse(std::string_view text) {
    std::vector<std::string> found(1);
    for (const char byte : text) {
        if (byte == 0) {
            found.emplace_back();
        } else {
            found.back() += byte;
        }
    }
    constexpr std::ptrdiff_t fixed_answers = 5;
    if (std::ssize(found) < fixed_answers || !found[0].starts_with('/')) {
        return std::nullopt;
    }
    return PythonPlaces{.program = found[0],
                        .user_base = found[1],
                        .user_site = found[2],
                        .prefixes = {found[3], found[4]},
                        .module_folders = {found.begin() + fixed_answers, found.end()}};
}

std::vector<std::filesystem::path> readable_paths(const PythonPlaces& python, const std::filesystem::path& home,
                                                  const std::filesystem::path& scratch) {
    auto paths = python.module_folders;
    paths.push_back(python.program);
    for (const auto& prefix : python.prefixes) {
        for (const char* part : {"bin", "lib", "lib64", "pyvenv.cfg"}) {
            paths.push_back(prefix / part);
        }
        // In a prefix such as ~/.local, these hold the user's own data.
        if (std::error_code ignored; exists(prefix / "conda-meta", ignored) || exists(prefix / "pyvenv.cfg", ignored)) {
            for (const char* part : {"share", "fonts", "etc/fonts", "var/cache/fontconfig"}) {
                paths.push_back(prefix / part);
            }
        }
    }
    for (const auto& folder : python.module_folders) {
        // Debian keeps it behind a link.
        paths.push_back(folder / "sitecustomize.py");
    }
    for (const char* fonts : {".fonts", ".local/share/fonts"}) {
        paths.push_back(home / fonts);
    }
    // PYTHONPATH=~ must not open the user's files, nor PYTHONPATH=/tmp the scratch folders of other workbooks.
    std::erase_if(paths,
                  [&](const auto& path) { return !path.is_absolute() || holds(path, home) || holds(path, scratch); });
    paths.insert(paths.end(), system_paths.begin(), system_paths.end());
    return paths;
}

std::vector<std::string> sandbox_environment(std::vector<std::string> ours, const PythonPlaces& python,
                                             const std::filesystem::path& scratch) {
    std::erase_if(ours, [](const std::string& variable) {
        return std::ranges::none_of(kept_variables, [&](const char* kept) { return variable.starts_with(kept); });
    });
    ours.insert(ours.end(), {"HOME=" + scratch.string(), "TMPDIR=" + scratch.string(),
                             "PATH=" + python.program.parent_path().string() + ":/usr/bin:/bin",
                             "PYTHONUSERBASE=" + python.user_base.string(), "PYFORCALC_SANDBOX=1",
                             // Its process pools need /dev/shm, which all programs share; it uses threads instead.
                             "JOBLIB_MULTIPROCESSING=0"});
    return ours;
}

} // namespace pyforcalc::environment
