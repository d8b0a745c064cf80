#include "cli/installation.hpp"

#include "cli/text.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* install_calc = "(on Debian or Ubuntu: sudo apt install libreoffice-calc)";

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
        if (!error && is_present(folder / "soffice.bin")) {
            return folder;
        }
    }
    return std::nullopt;
}

std::vector<fs::path> usual_office_places() {
    std::vector<fs::path> places;
    std::istringstream path(platform::environment_variable("PATH").value_or(""));
    for (std::string folder; std::getline(path, folder, ':');) {
        if (folder.starts_with('/')) {
            places.insert(places.end(), {fs::path(folder) / "soffice", fs::path(folder) / "libreoffice"});
        }
    }
    places.insert(places.end(), {"/usr/lib/libreoffice", "/usr/lib64/libreoffice"});
    const auto optional_software = sorted_entries("/opt");
    std::copy_if(optional_software.rbegin(), optional_software.rend(), std::back_inserter(places),
                 [](const fs::path& folder) { return folder.filename().string().starts_with("libreoffice"); });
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
                                 "program/soffice.bin, or clear it.");
    }
    for (const auto& place : usual_office_places()) {
        if (const auto folder = program_folder_at(place)) {
            return Installation(*folder);
        }
    }
    throw std::runtime_error(std::string("LibreOffice was not found. Install it ") + install_calc +
                             ", or name its folder in PYFORCALC_OFFICE. A Snap or Flatpak can't be used.");
}

void Installation::require_calc() const {
    if (!is_present(programs_ / "libsclo.so")) {
        throw std::runtime_error("The LibreOffice in " + programs_.parent_path().string() +
                                 " has no Calc. Install it " + install_calc + ".");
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
    const std::string home = platform::environment_variable("HOME").value_or("/nonexistent");
    const std::string settings = platform::environment_variable("XDG_CONFIG_HOME").value_or(home + "/.config");
    // As in LibreOffice, a variable overrides the file.
    std::string url =
        platform::environment_variable("UserInstallation").value_or(bootstrap_value("bootstraprc", "UserInstallation"));
    for (const auto& [name, folder] :
         {std::pair<std::string, fs::path>{"SYSUSERCONFIG", settings}, {"SYSUSERHOME", home}, {"ORIGIN", programs_}}) {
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
    for (const char* part : {"libpyforcalc.so", "pyforcalc-supervisor", "pyforcalc.components", "types.rdb"}) {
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
