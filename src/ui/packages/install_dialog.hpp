#pragma once

#include "environment/installer.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::packages {

// It runs on another thread.
using Planning = std::function<environment::InstallPlan(const environment::Installer&)>;

enum class InstallEnd : std::uint8_t { not_installed, nothing_missing, installed };

// Shows the plan, and on the user's yes installs it, with progress and Cancel. `imported` are the packages of it that
// code has failed to import.
InstallEnd ask_and_install(const View& view, const Planning& planning, const std::vector<std::string>& imported = {});

} // namespace pyforcalc::ui::packages
