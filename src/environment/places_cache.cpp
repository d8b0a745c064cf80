#include "environment/places_cache.hpp"

#include "environment/python_environment.hpp"
#include "platform/conventions.hpp"

#include <algorithm>
#include <fstream>

namespace pyforcalc::environment {
namespace {

// What can change Python's path and leave the times of its folders alone.
std::vector<std::filesystem::path> start_up_files_in(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> paths{folder / "sitecustomize.py", folder / "usercustomize.py"};
    std::error_code error;
    for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
        if (file->path().native().ends_with(".pth")) {
            paths.push_back(file->path());
            // Python leaves out a folder that is named there for as long as it doesn't exist.
            std::ifstream lines(file->path());
            for (std::string line; std::getline(lines, line);) {
                paths.push_back(folder / line);
            }
        }
    }
    return paths;
}

} // namespace

PlacesCache::PlacesCache(const std::filesystem::path& user_profile, std::filesystem::path package)
    : file_(user_profile / "pyforcalc" / "python-places-1"), package_(std::move(package)) {}

const PythonPlaces& PlacesCache::find_or_ask(const std::filesystem::path& program,
                                             const std::function<PythonPlaces()>& ask) {
    if (signature_.empty()) {
        load();
    }
    if (signature_.empty() || signature_ != signature_for(program)) {
        signature_.clear();
        places_ = ask();
        // A wrapper may lead somewhere else next time.
        if (std::error_code ignored; equivalent(program, places_.program, ignored)) {
            signature_ = signature_for(program);
            save();
        }
    }
    return places_;
}

void PlacesCache::forget() {
    signature_.clear();
    std::error_code ignored;
    remove(file_, ignored);
}

// It covers the places too, so a file that is damaged or half written fits no program.
std::string PlacesCache::signature_for(const std::filesystem::path& program) const {
    auto facts = package_.string() + '\0' + program.string() + '\0' + places_.text();
    for (const auto& variable : environment_for_python()) {
        if (variable.starts_with("PYTHON") || variable.starts_with(platform::home_variable) ||
            platform::is_for_the_runtime(variable)) {
            facts += '\0' + variable;
        }
    }
    auto paths = places_.module_folders;
    paths.insert(paths.end(), {program, places_.prefixes.front() / "pyvenv.cfg", places_.user_site});
    for (const auto& folder : places_.module_folders) {
        std::ranges::move(start_up_files_in(folder), std::back_inserter(paths));
    }
    for (const auto& path : paths) {
        std::error_code missing;
        facts += ' ' + std::to_string(last_write_time(path, missing).time_since_epoch().count());
    }
    return std::to_string(std::hash<std::string>{}(facts));
}

// The file only saves time, so these two let nothing fail for its sake.
void PlacesCache::load() {
    std::ifstream file(file_, std::ios::binary);
    std::string signature;
    std::getline(file, signature);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    if (auto places = PythonPlaces::parse(text)) {
        places_ = std::move(*places);
        signature_ = std::move(signature);
    }
}

void PlacesCache::save() const {
    std::error_code ignored;
    create_directory(file_.parent_path(), ignored);
    std::ofstream(file_, std::ios::binary) << signature_ << '\n' << places_.text();
}

} // namespace pyforcalc::environment
