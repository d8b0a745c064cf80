#include "ui/packages/offer.hpp"

#include "codec/utf.hpp"
#include "environment/script_block.hpp"
#include "office/scripts.hpp"
#include "ui/packages/install_dialog.hpp"
#include "ui/selection.hpp"
#include "ui/undo_step.hpp"
#include "workbook/packages.hpp"

#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::ui::packages {
namespace {

// True once the packages are installed. The workbook's Python is then yet to be reset.
bool install_for_script(const View& view, std::u16string_view script, const std::vector<std::string>& packages) {
    auto request = calc::package_request(*view.workbook(), with_requirements(script, packages));
    if (!packages.empty()) {
        request.listed_so_far = environment::requirements_in(codec::utf8_of(script));
    }
    const auto planning = [request](const environment::Installer& installer) { return installer.plan(request); };
    const auto end = ask_and_install(view, planning, packages);
    // The worker may be older than the package.
    if (end == InstallEnd::nothing_missing && !packages.empty()) {
        view.workbook()->reset();
    }
    return end == InstallEnd::installed;
}

// A read-only workbook keeps its list. That will do for the starter packages, which all workbooks get.
calc::Scripts scripts_that_list(const View& view, const std::vector<std::string>& packages) {
    auto scripts = calc::read_scripts(view.document().model());
    if (!is_read_only(view.document())) {
        scripts.initialization = with_requirements(scripts.initialization, packages);
        return scripts;
    }
    const auto listed = environment::requirements_in(codec::utf8_of(scripts.initialization));
    for (const auto& package : packages) {
        if (std::ranges::count(listed, package, environment::name_in) == 0 &&
            std::ranges::count(environment::starter_packages(), package) == 0) {
            throw std::runtime_error("The workbook is open read-only, so " + package +
                                     " can't join its list of packages.");
        }
    }
    return scripts;
}

Change storing_list(calc::Scripts scripts) {
    return [scripts = std::move(scripts)](calc::Workbook& workbook) {
        calc::write_scripts(workbook.document().model(), scripts);
        as<css::util::XModifiable>(workbook.document().model())->setModified(1);
        workbook.session().stop();
        workbook.document().calculate_all();
    };
}

} // namespace

std::u16string with_requirements(std::u16string_view script, const std::vector<std::string>& packages) {
    return codec::utf16_of(environment::with_requirements(codec::utf8_of(script), packages));
}

// A name that the index doesn't have stays out of the list, where it would fail every later install.
void add_and_install(const View& view, const std::vector<std::string>& packages,
                     const std::function<void()>& when_installed) {
    const auto model = view.document().model();
    scripts_that_list(view, packages); // refuses before anything is installed
    if (!install_for_script(view, calc::read_scripts(model).initialization, packages)) {
        return;
    }
    // The script may have been edited meanwhile.
    const auto present = calc::read_scripts(model);
    const auto wanted = scripts_that_list(view, packages);
    const auto workbook = view.workbook();
    if (wanted == present) {
        workbook->reset();
    } else {
        change_undoably(*workbook, "Add Packages", storing_list(wanted), storing_list(present));
        workbook->note_recalculation();
    }
    when_installed();
}

void install_listed(const View& view, std::u16string_view script, const std::vector<std::string>& packages,
                    const std::function<void()>& when_installed) {
    if (install_for_script(view, script, packages)) {
        view.workbook()->reset();
        when_installed();
    }
}

void install_whatever_is_missing(const View& view, const std::vector<std::string>& lacked) {
    const auto script = calc::read_scripts(view.document().model()).initialization;
    if (lacked.empty() && environment::requirements_in(codec::utf8_of(script)).empty()) {
        install_listed(view, with_requirements(u"", environment::starter_packages()), {}, [] {});
    } else {
        add_and_install(view, lacked, [] {});
    }
}

void install_completion_library(const View& view, const std::function<void()>& when_installed) {
    if (ask_and_install(view, &environment::Installer::plan_completion_library) == InstallEnd::installed) {
        when_installed();
    }
}

} // namespace pyforcalc::ui::packages
