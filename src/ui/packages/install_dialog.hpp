#pragma once

#include "environment/installer.hpp"
#include "ui/view.hpp"

namespace pyforcalc::ui::packages {

// It runs on another thread.
using Planning = std::function<environment::InstallPlan(const environment::Installer&)>;

// Shows the plan, and on the user's yes installs it, with progress and Cancel. True once nothing of it is missing.
bool ask_and_install(const View& view, const Planning& planning);

} // namespace pyforcalc::ui::packages
