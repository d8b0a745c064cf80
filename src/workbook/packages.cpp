#include "workbook/packages.hpp"

#include "codec/utf.hpp"
#include "environment/script_block.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "workbook/client_setup.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XModel.hpp>

namespace pyforcalc::calc {

environment::PackageChoice packages_of(const Office& office, std::u16string_view script) {
    environment::PackageChoice choice;
    // The bar above the sheet tells of the fault.
    error_of([&] {
        choice.user_profile = lasting_profile_of(office.context());
        choice.requirements = environment::requirements_in(codec::utf8_of(script));
    });
    return choice;
}

environment::PackageChoice latest_packages_of(const Office& office, std::u16string_view script) {
    auto choice = packages_of(office, script);
    if (!choice.user_profile.empty()) {
        error_of([&] { choice.last_install = environment::PackageStore(choice.user_profile).last_change(); });
    }
    return choice;
}

environment::Installer::Setup installer_setup(Office& office) {
    return {.extension = office.package(),
            .user_profile = lasting_profile_of(office.context()),
            .interpreter_setting = office.settings().interpreter};
}

environment::PackageRequest package_request(Workbook& workbook, std::u16string_view script) {
    const auto file = local_path(as<css::frame::XModel>(workbook.document().model())->getURL());
    return {.listed = environment::requirements_in(codec::utf8_of(script)),
            .is_trusted = workbook.session().is_trusted(),
            .workbook = file ? file->filename().string() : "a new workbook"};
}

std::filesystem::path folder_of(const Document& document) {
    const auto file = local_path(as<css::frame::XModel>(document.model())->getURL());
    return file ? file->parent_path() : std::filesystem::path();
}

bool has_own_module(const std::filesystem::path& folder, const std::string& module) {
    std::error_code ignored;
    return !folder.empty() && (exists(folder / (module + ".py"), ignored) || is_directory(folder / module, ignored));
}

} // namespace pyforcalc::calc
