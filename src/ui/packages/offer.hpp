#pragma once

#include "environment/requirements.hpp"
#include "ui/view.hpp"

// Each install waits for the user's yes and for its end, and calls `when_installed` only if it succeeded. The
// workbook's Python has then been reset. They throw what the user must be told.
namespace pyforcalc::ui::packages {

using environment::package_for_module;

// The script with these in its list of packages.
std::u16string with_requirements(std::u16string_view script, const std::vector<std::string>& packages);

// Installs these and whatever else is missing, and then adds them to the workbook's list as one Undo step.
void add_and_install(const View& view, const std::vector<std::string>& packages,
                     const std::function<void()>& when_installed);
// For a script that isn't saved yet, and is to list these too. The workbook isn't changed.
void install_listed(const View& view, std::u16string_view script, const std::vector<std::string>& packages,
                    const std::function<void()>& when_installed);
// The command of the menu. `lacked` is what cells couldn't import. If the workbook asks for nothing, it offers the
// starter packages.
void install_whatever_is_missing(const View& view, const std::vector<std::string>& lacked);
void install_completion_library(const View& view, const std::function<void()>& when_installed);

} // namespace pyforcalc::ui::packages
