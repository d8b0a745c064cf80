#pragma once

// To give any Kernel a workbook's packages:
//
//     kernel.use_access({.is_trusted = ..., .folder = ..., .packages = packages_of(office, script)});
//
// The kernel finds the environments each time it starts a worker, and gives one outside the sandbox nothing that was
// installed for the sandbox.

#include "environment/installer.hpp"

namespace pyforcalc::calc {

class Document;
class Office;
class Workbook;

// `script` is the initialization script. A list in it that can't be used counts as empty.
environment::PackageChoice packages_of(const Office& office, std::u16string_view script);
// The same, but it differs after any install, so that a kernel that is given it then starts a new worker.
environment::PackageChoice latest_packages_of(const Office& office, std::u16string_view script);

environment::Installer::Setup installer_setup(Office& office);
// What the workbook would ask for if this were its script. Throws environment::BadRequirements.
environment::PackageRequest package_request(Workbook& workbook, std::u16string_view script);

// Empty for a workbook with no file.
std::filesystem::path folder_of(const Document& document);
// The sandbox hides the user's own modules, and a stranger's package of that name is not what the code means.
bool has_own_module(const std::filesystem::path& folder, const std::string& module);

} // namespace pyforcalc::calc
