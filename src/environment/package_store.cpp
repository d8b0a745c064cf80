#include "environment/package_store.hpp"

#include "environment/interpreter_layout.hpp"
#include "environment/trust_digest.hpp"
#include "platform/files.hpp"
#include "platform/scratch_folder.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

namespace pyforcalc::environment {
namespace {

constexpr int environment_format = 1;
constexpr const char* environment_file = "environment.json";
constexpr std::array<std::string_view, 4> audience_words{"sandboxed", "trusted", "everyone", "completion"};

PackageEnvironment read_environment(const std::filesystem::path& folder) {
    PackageEnvironment unusable{.python = {}, .python_version = {}, .folder = folder, .fault = "Damaged"};
    try {
        const auto stored = nlohmann::json::parse(platform::read_text(folder / environment_file));
        if (stored.at("version").get<int>() > environment_format) {
            unusable.fault = "From a later version of Python for Calc";
            return unusable;
        }
        const auto* audience = std::ranges::find(audience_words, stored.at("for").get<std::string>());
        PackageEnvironment found{.audience = static_cast<Audience>(audience - audience_words.begin()),
                                 .python = stored.at("python"),
                                 .python_version = stored.at("python_version"),
                                 .requirements = stored.at("requirements"),
                                 .workbook = stored.at("workbook"),
                                 .installed = stored.at("installed"),
                                 .folder = folder};
        std::error_code ignored;
        const bool is_whole =
            audience != audience_words.end() && !found.requirements.empty() && is_directory(found.modules(), ignored);
        return is_whole ? found : unusable;
    } catch (const nlohmann::json::exception&) {
        return unusable;
    }
}

std::string stored_form(const PackageEnvironment& environment) {
    const nlohmann::json stored{{"version", environment_format},
                                {"for", audience_words.at(static_cast<std::size_t>(environment.audience))},
                                {"python", environment.python},
                                {"python_version", environment.python_version},
                                {"requirements", environment.requirements},
                                {"workbook", environment.workbook},
                                {"installed", environment.installed}};
    return stored.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

bool is_for_same_python(const PackageEnvironment& one, const PackageEnvironment& other) {
    return one.fault.empty() && one.python == other.python && one.python_version == other.python_version;
}

// A workbook gets nothing that it didn't list itself. Part of its list will do, so that what it had goes on working
// while a new entry isn't installed.
bool serves_workbook(const PackageEnvironment& environment, const Requirements& listed, bool is_trusted) {
    const bool is_allowed =
        environment.audience == Audience::trusted || (environment.audience == Audience::sandboxed && !is_trusted);
    return is_allowed && std::ranges::all_of(environment.requirements, [&](const std::string& requirement) {
               return std::ranges::count(listed, requirement) > 0;
           });
}

} // namespace

// A venv's Python is a link to another, and differs from it only by its folder.
PackageEnvironment PackageEnvironment::for_python(const std::filesystem::path& program, Audience audience) {
    std::error_code ignored;
    const auto version = environment::python_version(program);
    return {.audience = audience,
            .python = canonical(program.parent_path(), ignored) / canonical(program, ignored).filename(),
            .python_version = version ? version->text() : ""};
}

std::string PackageEnvironment::summary() const {
    if (!fault.empty()) {
        return fault;
    }
    const std::array<std::string, 4> users{workbook + ", in the sandbox", workbook + ", trusted", "all workbooks",
                                           "the editor"};
    return boost::join(requirements, ", ") + " (for " + users.at(static_cast<std::size_t>(audience)) + ")";
}

std::string PackageEnvironment::details() const {
    const auto place = "Folder: " + folder.string();
    return fault.empty() ? "Installed: " + boost::join(installed, ", ") + "\nPython: " + python + "\n" + place : place;
}

PackageStore::PackageStore(const std::filesystem::path& user_profile)
    : folder_(user_profile / "pyforcalc/environments") {}

std::filesystem::file_time_type PackageStore::last_change() const {
    std::error_code missing;
    return last_write_time(folder_, missing);
}

std::vector<PackageEnvironment> PackageStore::list() const {
    std::vector<PackageEnvironment> found;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
         entry.increment(error)) {
        // The hidden ones are on their way in or out.
        if (!entry->path().filename().native().starts_with('.')) {
            found.push_back(read_environment(entry->path()));
        }
    }
    std::ranges::sort(found, {}, [](const auto& each) { return std::tie(each.requirements, each.folder); });
    return found;
}

std::vector<PackageEnvironment> PackageStore::chosen(const PackageChoice& choice, const std::filesystem::path& program,
                                                     bool is_trusted) const {
    auto candidates = choice.user_profile.empty() ? std::vector<PackageEnvironment>() : list();
    if (candidates.empty()) {
        return {};
    }
    const auto wanted = PackageEnvironment::for_python(program, Audience::everyone);
    std::erase_if(candidates, [&](const auto& each) { return !is_for_same_python(each, wanted); });
    std::ranges::stable_sort(candidates, std::greater(), [](const auto& each) { return each.requirements.size(); });
    std::vector<PackageEnvironment> found;
    const auto take_first = [&](const auto& fits) {
        if (const auto first = std::ranges::find_if(candidates, fits); first != candidates.end()) {
            found.push_back(*first);
        }
    };
    take_first([&](const auto& each) { return serves_workbook(each, choice.requirements, is_trusted); });
    take_first([](const auto& each) { return each.audience == Audience::everyone; });
    take_first(
        [&](const auto& each) { return each.audience == Audience::completion && choice.has_completion_library; });
    return found;
}

void PackageStore::add(const PackageEnvironment& finished) const {
    constexpr std::size_t id_length = 8;
    const auto target = folder_ / digest_of_bytes(finished.folder.native()).substr(0, id_length);
    const auto earlier = list();
    platform::write_privately(finished.folder / environment_file, stored_form(finished));
    rename(finished.folder, target);
    for (const auto& other : earlier) {
        if (is_for_same_python(other, finished) && other.audience == finished.audience &&
            other.requirements == finished.requirements) {
            remove(other);
        }
    }
}

void PackageStore::remove(const PackageEnvironment& environment) const {
    const platform::ScratchFolder bin(folder_ / ".old-");
    std::error_code error;
    rename(environment.folder, bin.path() / "environment", error);
    if (error && error != std::errc::no_such_file_or_directory) {
        throw std::system_error(error, "cannot remove " + environment.folder.string());
    }
}

std::vector<std::filesystem::path> module_folders_of(const std::vector<PackageEnvironment>& environments) {
    std::vector<std::filesystem::path> folders;
    std::ranges::transform(environments, std::back_inserter(folders), &PackageEnvironment::modules);
    return folders;
}

} // namespace pyforcalc::environment
