#include "environment/sandbox_plan.hpp"

#include "platform/conventions.hpp"

#include <algorithm>
#include <array>

namespace pyforcalc::environment {
namespace {

constexpr std::array kept_variables{"LANG=",
                                    "LANGUAGE=",
                                    "LC_ALL=",
                                    "LC_CTYPE=",
                                    "LC_COLLATE=",
                                    "LC_MONETARY=",
                                    "LC_NUMERIC=",
                                    "LC_TIME=",
                                    "TZ=",
                                    "PYTHONPATH=",
                                    "PYTHONHOME=",
                                    "PYTHONNOUSERSITE=",
                                    "PYTHONHASHSEED=",
                                    "OMP_NUM_THREADS=",
                                    "MKL_NUM_THREADS=",
                                    "POLARS_MAX_THREADS=",
                                    "ARROW_DEFAULT_MEMORY_POOL=",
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
    std::ranges::copy(platform::font_folders_in(home), std::back_inserter(paths));
    // PYTHONPATH=~ must not open the user's files, nor PYTHONPATH=/tmp the scratch folders of other workbooks.
    std::erase_if(paths,
                  [&](const auto& path) { return !path.is_absolute() || holds(path, home) || holds(path, scratch); });
    std::ranges::copy(platform::paths_for_any_program(), std::back_inserter(paths));
    return paths;
}

std::vector<std::string> sandbox_environment(std::vector<std::string> ours, const PythonPlaces& python,
                                             const std::filesystem::path& scratch) {
    std::erase_if(ours, [](const std::string& variable) {
        return !platform::is_for_the_runtime(variable) &&
               std::ranges::none_of(kept_variables, [&](const char* kept) { return variable.starts_with(kept); });
    });
    std::ranges::copy(platform::variables_for_sandbox(scratch, python.program.parent_path()), std::back_inserter(ours));
    ours.insert(ours.end(), {"PYTHONUSERBASE=" + python.user_base.string(), "PYFORCALC_SANDBOX=1",
                             // Its process pools need /dev/shm, which all programs share; it uses threads instead.
                             "JOBLIB_MULTIPROCESSING=0"});
    return ours;
}

} // namespace pyforcalc::environment
