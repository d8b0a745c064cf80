#pragma once

// To give any Kernel a workbook's packages:
//
//     kernel.use_access({.is_trusted = ..., .folder = ..., .packages = packages_of(office, script)});
//
// The kernel finds the environments each time it starts a worker, and gives one outside the sandbox nothing that was
// installed for the sandbox. For the editor's helper, `packages_for_advice` also puts the folder in which we
// installed jedi on `sys.path`.

#include "environment/installer.hpp"

namespace pyforcalc::calc {

class Office;
class Workbook;

// `script` is the initialization script. A list in it that can't be used counts as empty.
environment::PackageChoice packages_of(const Office& office, std::u16string_view script);
environment::PackageChoice packages_for_advice(const Office& office, std::u16string_view script);

environment::Installer::Setup installer_setup(Office& office);
// What the workbook would ask for if this were its script. Throws environment::BadRequirements.
environment::PackageRequest package_request(Workbook& workbook, std::u16string_view script);

} // namespace pyforcalc::calc
