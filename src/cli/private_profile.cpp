#include "cli/private_profile.hpp"

#include "cli/text.hpp"
#include "cli/user_settings.hpp"
#include "environment/trust_store.hpp"
#include "platform/files.hpp"

#include <set>

namespace pyforcalc::cli {
namespace {

namespace fs = std::filesystem;

std::string setting_item(const std::string& path, const std::string& name, const std::string& value) {
    return R"(<item oor:path="/org.openoffice.)" + path + R"("><prop oor:name=")" + name +
           R"(" oor:op="fuse"><value>)" + value + "</value></prop></item>\n";
}

std::string private_settings(const UserSettings& user) {
    return R"(<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry" xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
)" +
           // Counting as set up keeps the office from importing an older profile of the user's.
           setting_item("Setup/Office", "ooSetupInstCompleted", "true") +
           // A version that is new to its profile spends a second on testing its graphics.
           setting_item("Setup/Product", "ooSetupLastVersion", "999.0") +
           setting_item("Office.Common/Misc", "UseLocking", "false") +
           setting_item("Office.Common/Misc", "UseOpenCL", "false") +
           setting_item("Office.Common/Security/Scripting", "MacroSecurityLevel", "3") +
           setting_item("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true") + user.items +
           "\n</oor:items>\n";
}

std::string urls_of_files(const fs::path& folder, const std::string& suffix) {
    std::set<fs::path> files(fs::recursive_directory_iterator(folder), fs::recursive_directory_iterator{});
    std::string urls;
    for (const auto& file : files) {
        if (file.extension() == suffix) {
            urls += (urls.empty() ? "" : " ") + file_url(file);
        }
    }
    return urls;
}

// A copy, so that the private office can't change the user's own.
void copy_trust(const fs::path& from_profile, const fs::path& to_profile) {
    environment::TrustStore users(from_profile);
    users.refresh();
    environment::TrustStore(to_profile).change([&](environment::TrustStore::Entries& entries) {
        entries = users.entries();
    });
}

// The installation's own layers, so that an administrator's settings hold, with ours below the user's.
std::string configuration_layers(const Installation& office, const fs::path& index) {
    std::string layers = office.bootstrap_value("fundamentalrc", "CONFIGURATION_LAYERS");
    const auto user_layer = layers.rfind(" user:");
    if (user_layer == std::string::npos) {
        throw std::runtime_error((office.programs() / "fundamentalrc").string() +
                                 " has no CONFIGURATION_LAYERS with a user layer. Install LibreOffice again.");
    }
    return layers.insert(user_layer, " bundledext:" + file_url(index));
}

} // namespace

// The two index files are those that unopkg would write. Naming them at the start needs no second process or
// restart, and works as root.
std::vector<std::string> create_private_profile(const fs::path& folder, const Installation& office,
                                                const fs::path& extension,
                                                const std::optional<std::string>& interpreter) {
    for (const char* name : {"user/extensions", "bundled", "shared"}) {
        fs::create_directories(folder / name);
    }
    auto settings = UserSettings::read(office.user_profile());
    if (interpreter) {
        settings.use_interpreter(*interpreter);
    }
    platform::write_text(folder / "user/registrymodifications.xcu", private_settings(settings));
    copy_trust(office.user_profile(), folder / "user");
    // Without this the office takes the profile for an older version's, and restarts.
    platform::write_text(folder / "user/extensions/buildid", office.bootstrap_value("versionrc", "buildid"));
    platform::write_text(folder / "unorc", "UNO_TYPES=" + file_url(extension / "types.rdb") +
                                               "\nUNO_SERVICES=" + file_url(extension / "pyforcalc.components") + "\n");
    platform::write_text(folder / "configmgr.ini", "SCHEMA=" + urls_of_files(extension / "registry", ".xcs") +
                                                       "\nDATA=" + urls_of_files(extension / "registry", ".xcu") +
                                                       "\n");
    return {
        "-env:UserInstallation=" + file_url(folder),
        "-env:PKG_UserUnoFile=" + file_url(folder / "unorc"),
        "-env:CONFIGURATION_LAYERS=" + configuration_layers(office, folder / "configmgr.ini"),
        // An installed copy of the extension may be another version.
        "-env:BUNDLED_EXTENSIONS=" + file_url(folder / "bundled"),
        "-env:UNO_SHARED_PACKAGES_CACHE=" + file_url(folder / "shared"),
    };
}

} // namespace pyforcalc::cli
