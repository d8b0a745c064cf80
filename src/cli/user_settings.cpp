#include "cli/user_settings.hpp"

#include "platform/files.hpp"

#include <sstream>

#include <pugixml.hpp>

namespace pyforcalc::cli {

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
        const auto interpreter = item.find_child_by_attribute("prop", "oor:name", "Interpreter");
        if (path == "/org.pyforcalc.Settings/Python" && !interpreter.empty()) {
            settings.interpreter = interpreter.child_value("value");
        }
    }
    settings.items = items.str();
    return settings;
}

} // namespace pyforcalc::cli
