#include "cli/user_settings.hpp"

#include "cli/text.hpp"
#include "platform/files.hpp"

#include <sstream>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>

namespace pyforcalc::cli {
namespace {

// Cuts an item of LibreOffice's macro security down to the settings that decide trust.
void keep_trust_settings(pugi::xml_node item) {
    for (auto next = item.first_child(); !next.empty();) {
        const auto setting = std::exchange(next, next.next_sibling());
        const std::string_view name = setting.attribute("oor:name").value();
        if (name != "SecureURL" && name != "DisableMacrosExecution") {
            item.remove_child(setting);
        }
    }
}

// In another profile these variables would name that one.
std::string with_profile_spelled_out(const pugi::xml_node& item, const std::filesystem::path& user_profile) {
    std::ostringstream printed;
    item.print(printed, "", pugi::format_raw);
    std::string text = printed.str();
    for (const char* variable : {"$(user)", "$(userurl)", "$(userpath)"}) {
        boost::ireplace_all(text, variable, file_url(user_profile));
    }
    return text;
}

} // namespace

UserSettings UserSettings::read(const std::filesystem::path& user_profile) {
    const auto file = user_profile / "registrymodifications.xcu";
    // A profile that this user can't even look into isn't theirs: containers often keep another user's HOME.
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored) || std::filesystem::is_empty(file, ignored)) {
        return {};
    }
    const std::string failure = "Your LibreOffice settings in " + file.string() + " can't be read (";
    if (const auto error = platform::check_readable(file)) {
        throw std::runtime_error(failure + error.message() + "). Correct that file's owner or permissions.");
    }
    pugi::xml_document document;
    if (const auto parsed = document.load_file(file.c_str()); !parsed) {
        throw std::runtime_error(failure + parsed.description() +
                                 "). Repair that file with `soffice --safe-mode`, or move it away.");
    }
    UserSettings settings;
    std::ostringstream items;
    for (const auto& item : document.document_element().children("item")) {
        const std::string_view path = item.attribute("oor:path").value();
        if (path.starts_with("/org.pyforcalc.")) {
            item.print(items, "", pugi::format_raw);
        }
        if (path == "/org.openoffice.Office.Common/Security/Scripting") {
            keep_trust_settings(item);
            items << with_profile_spelled_out(item, user_profile);
        }
        // $(work), which a trusted location may use.
        if (path == "/org.openoffice.Office.Paths/Variables") {
            items << with_profile_spelled_out(item, user_profile);
        }
        const auto interpreter = item.find_child_by_attribute("prop", "oor:name", "Interpreter");
        if (path == "/org.pyforcalc.Settings/Python" && !interpreter.empty()) {
            settings.interpreter = interpreter.child_value("value");
        }
    }
    settings.items = items.str();
    return settings;
}

// Of two items for one setting, the office takes the later.
void UserSettings::use_interpreter(const std::string& choice) {
    pugi::xml_document document;
    auto item = document.append_child("item");
    item.append_attribute("oor:path") = "/org.pyforcalc.Settings/Python";
    auto setting = item.append_child("prop");
    setting.append_attribute("oor:name") = "Interpreter";
    setting.append_child("value").text() = choice.c_str();
    std::ostringstream printed;
    item.print(printed, "", pugi::format_raw);
    items += printed.str();
    interpreter = choice;
}

} // namespace pyforcalc::cli
