#include "platform/confinement.hpp"

#include "platform/conventions.hpp"
#include "platform/system.hpp"

namespace pyforcalc::platform {

// Only LibreOffice's own count. An editor that is a Snap passes its variables on to a terminal that isn't confined.
std::optional<std::string> confinement_advice() {
    if (environment_variable("FLATPAK_ID") == "org.libreoffice.LibreOffice") {
        return "This LibreOffice is a Flatpak, which can't see the system's Python or its packages. Choose a Python "
               "that is "
               "wholly in your home folder, such as Miniforge's.";
    }
    if (environment_variable("SNAP_NAME") == "libreoffice") {
        return "This LibreOffice is a Snap, which can't see the system's Python or its packages. Choose a Python that "
               "is "
               "wholly in your home folder and in no hidden folder, such as Miniforge's.";
    }
    return std::nullopt;
}

std::optional<std::string> confined_office_advice() {
    std::error_code ignored;
    const std::filesystem::path flatpak = "flatpak/app/org.libreoffice.LibreOffice";
    if (exists("/var/lib" / flatpak, ignored) || exists(home_folder() / ".local/share" / flatpak, ignored)) {
        return "The Flatpak of LibreOffice can't be used from outside. If the command is in your home folder, run it "
               "inside: flatpak run "
               "--command=" +
               own_program().string() + " org.libreoffice.LibreOffice doctor";
    }
    if (std::filesystem::exists("/snap/libreoffice", ignored)) {
        return "The Snap of LibreOffice can't be used by the command, though its window may have Python formulas.";
    }
    return std::nullopt;
}

} // namespace pyforcalc::platform
