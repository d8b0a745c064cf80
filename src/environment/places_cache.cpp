#include "environment/places_cache.hpp"

namespace pyforcalc::environment {

const PythonPlaces& PlacesCache::find_or_ask(const std::filesystem::path& program,
                                             const std::function<PythonPlaces()>& ask) {
    if (program != program_ || stamps_now() != stamps_) {
        program_.clear();
        places_ = ask();
        // A wrapper may lead somewhere else next time.
        if (std::error_code ignored; equivalent(program, places_.program, ignored)) {
            program_ = program;
            stamps_ = stamps_now();
        }
    }
    return places_;
}

PlacesCache::Stamps PlacesCache::stamps_now() const {
    auto paths = places_.module_folders;
    paths.insert(paths.end(), {program_, places_.prefixes.front() / "pyvenv.cfg", places_.user_site});
    // These name more module folders, and an edit to one leaves its folder's time alone.
    for (const auto& folder : places_.module_folders) {
        std::error_code error;
        for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end;
             file.increment(error)) {
            if (file->path().native().ends_with(".pth")) {
                paths.push_back(file->path());
            }
        }
    }
    Stamps stamps;
    for (const auto& path : paths) {
        std::error_code missing;
        stamps.push_back(last_write_time(path, missing));
    }
    return stamps;
}

} // namespace pyforcalc::environment
