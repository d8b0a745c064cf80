#pragma once

// To give any Kernel a workbook's packages:
//
//     kernel.use_access({.is_trusted = ..., .folder = ..., .packages = packages_of(office, script)});
//
// The kernel finds the environments each time it starts a worker, and gives one outside the sandbox nothing that was
// installed for the sandbox. So after an install, start a new worker. For the editor's helper, `packages_for_advice`
// also puts jedi's folder on `sys.path`, where `import jedi` finds it; `completion_library_folder` tells that folder.

#include "environment/installer.hpp"

namespace pyforcalc::calc {

class Office;
class Workbook;

// `script` is the initialization script. A list in it that can't be used counts as empty.
environment::PackageChoice packages_of(const Office& office, std::u16string_view script);
environment::PackageChoice packages_for_advice(const Office& office, std::u16string_view script);
// Nothing unless we have installed jedi for the present interpreter.
std::optional<std::filesystem::path> completion_library_folder(Office& office);

environment::Installer::Setup installer_setup(Office& office);
// What the workbook would ask for if this were its script. Throws environment::BadRequirements.
environment::PackageRequest package_request(Workbook& workbook, std::u16string_view script);

} // namespace pyforcalc::calc
