#pragma once

// A Flatpak or a Snap runs LibreOffice apart from the rest of the system.

#include <optional>
#include <string>

namespace pyforcalc::platform {

// If this process is inside one: which Pythons it can use, as sentences for the user.
std::optional<std::string> confinement_advice();
// If LibreOffice is installed as one: what that means for the command, likewise.
std::optional<std::string> confined_office_advice();

} // namespace pyforcalc::platform
