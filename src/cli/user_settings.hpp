#pragma once

#include <filesystem>
#include <string>

namespace pyforcalc::cli {

// The extension's settings, and those that decide trust, as the user changed them in their own LibreOffice. Their
// profile is only read.
struct UserSettings {
    std::string items;       // <item> elements for another profile's registrymodifications.xcu
    std::string interpreter; // Python/Interpreter

    // Throws std::runtime_error if they exist but can't be read: defaults might mean another Python.
    static UserSettings read(const std::filesystem::path& user_profile);
    // Changes this copy alone.
    void use_interpreter(const std::string& choice);
};

} // namespace pyforcalc::cli
