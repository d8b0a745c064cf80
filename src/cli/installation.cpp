#include "cli/installation.hpp"

#include "cli/text.hpp"
#include "platform/confinement.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(file, ignored);
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
    std::error_code ignored;
    std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), fs::directory_iterator{});
    std::ranges::sort(entries);
    return entries;
}

// `place` is the installation, its program folder, or a launcher in that folder.
std::optional<fs::path> program_folder_at(const fs::path& place) {
    std::error_code error;
    const fs::path real = fs::canonical(place, error);
    for (const auto& folder : {real / "program", real, real.parent_path()}) {
        if (!error && is_present(folder / platform::office_program_name)) {
            return folder;
        }
    }
    return std::nullopt;
}

std::vector<fs::path> usual_office_places() {
    std::vector<fs::path> places;
    for (const auto& folder : platform::program_folders()) {
        places.insert(places.end(), {folder / "soffice", folder / "libreoffice"});
    }
    std::ranges::copy(platform::usual_office_folders(), std::back_inserter(places));
    return places;
}

std::string percent_decoded(const std::string& url) {
    std::string text;
    for (std::size_t index = 0; index < url.size(); ++index) {
        if (url[index] == '%' && index + 2 < url.size()) {
            text += static_cast<char>(std::strtol(url.substr(index + 1, 2).c_str(), nullptr, 16));
            index += 2;
        } else {
            text += url[index];
        }
    }
    return text;
}

std::optional<std::string> version_if_named(const fs::path& package, std::string_view identifier) {
    pugi::xml_document file;
    file.load_file((package / "description.xml").c_str());
    const auto description = file.child("description");
    if (std::string_view(description.child("identifier").attribute("value").value()) != identifier) {
        return std::nullopt;
    }
    return description.child("version").attribute("value").value();
}

// Each extension is unpacked in `uno_packages/NAME_/FILE.oxt`, and stays there for a while after its removal.
std::optional<InstalledExtension> extension_in_cache(const fs::path& cache, bool shared, std::string_view identifier) {
    const std::string listed = platform::read_text(cache / "uno_packages.pmap");
    const std::string active =
        platform::read_text(cache / "registry/com.sun.star.comp.deployment.component.PackageRegistryBackend/unorc");
    for (const auto& folder : sorted_entries(cache / "uno_packages")) {
        std::string name = folder.filename();
        name.pop_back();
        if (shared ? is_present(folder.parent_path() / (name + "removed")) : listed.find(name) == std::string::npos) {
            continue;
        }
        for (const auto& package : sorted_entries(folder)) {
            if (const auto version = version_if_named(package, identifier)) {
                return InstalledExtension{*version, shared, shared || active.find(name) != std::string::npos};
            }
        }
    }
    return std::nullopt;
}

} // namespace

Installation Installation::find() {
    if (const auto chosen = platform::environment_variable("PYFORCALC_OFFICE")) {
        if (const auto folder = program_folder_at(*chosen)) {
            return Installation(*folder);
        }
        throw std::runtime_error("PYFORCALC_OFFICE is \"" + *chosen +
                                 "\", but there is no LibreOffice there. Set it to the folder that holds "
                                 "program/" +
                                 platform::office_program_name + ", or clear it.");
    }
    for (const auto& place : usual_office_places()) {
        if (const auto folder = program_folder_at(place)) {
            return Installation(*folder);
        }
    }
    const auto confined = platform::confined_office_advice();
    throw std::runtime_error(std::string("LibreOffice was not found. Install it ") + platform::how_to_install_calc +
                             ", or name its folder in PYFORCALC_OFFICE." + (confined ? " " + *confined : ""));
}

void Installation::require_calc() const {
    if (!is_present(programs_ / platform::calc_library_name)) {
        throw std::runtime_error("The LibreOffice in " + programs_.parent_path().string() +
                                 " has no Calc. Install it " + platform::how_to_install_calc + ".");
    }
}

std::string Installation::bootstrap_value(const std::string& file, const std::string& name) const {
    std::istringstream lines(platform::read_text(programs_ / file));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(name + "=")) {
            return line.substr(name.size() + 1);
        }
    }
    return {};
}

fs::path Installation::user_profile() const {
    // As in LibreOffice, a variable overrides the file.
    std::string url =
        platform::environment_variable("UserInstallation").value_or(bootstrap_value("bootstraprc", "UserInstallation"));
    for (const auto& [name, folder] : {std::pair<std::string, fs::path>{"SYSUSERCONFIG", platform::settings_folder()},
                                       {"SYSUSERHOME", platform::home_folder()},
                                       {"ORIGIN", programs_}}) {
        boost::replace_all(url, "${" + name + "}", file_url(folder));
        boost::replace_all(url, "$" + name, file_url(folder));
    }
    boost::replace_first(url, "file://", "");
    return fs::path(percent_decoded(url)) / "user";
}

fs::path own_extension() {
    // The extension holds a copy of the command.
    fs::path folder = platform::own_program().parent_path();
    if (!is_present(folder / "pyforcalc.components")) {
        folder = folder.parent_path() / "lib/pyforcalc";
    }
    for (const char* part : {platform::own_library_name, "pyforcalc-supervisor", "pyforcalc.components", "types.rdb"}) {
        if (!is_present(folder / part)) {
            throw std::runtime_error((folder / part).string() +
                                     " is missing. The command needs that folder: use `make install`, or link to the "
                                     "command instead of copying it.");
        }
    }
    return folder;
}

std::optional<InstalledExtension> installed_extension(const Installation& office, std::string_view identifier) {
    if (auto own = extension_in_cache(office.user_profile() / "uno_packages/cache", false, identifier)) {
        return own;
    }
    return extension_in_cache(office.programs().parent_path() / "share/uno_packages/cache", true, identifier);
}

} // namespace pyforcalc::cli
