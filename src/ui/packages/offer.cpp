#include "ui/packages/offer.hpp"

#include "codec/utf.hpp"
#include "environment/script_block.hpp"
#include "office/scripts.hpp"
#include "ui/packages/install_dialog.hpp"
#include "ui/undo_step.hpp"
#include "workbook/packages.hpp"

#include <com/sun/star/util/XModifiable.hpp>

namespace pyforcalc::ui::packages {
namespace {

bool install_for_script(const View& view, std::u16string_view script) {
    const auto request = calc::package_request(*view.workbook(), script);
    return ask_and_install(view,
                           [request](const environment::Installer& installer) { return installer.plan(request); });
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
    if (!install_for_script(view, with_requirements(calc::read_scripts(model).initialization, packages))) {
        return;
    }
    // The script may have been edited meanwhile.
    const auto present = calc::read_scripts(model);
    auto wanted = present;
    wanted.initialization = with_requirements(present.initialization, packages);
    const auto workbook = view.workbook();
    if (wanted == present) {
        workbook->reset();
    } else {
        change_undoably(*workbook, "Add Packages", storing_list(wanted), storing_list(present));
        workbook->note_recalculation();
    }
    when_installed();
}

void install_listed(const View& view, std::u16string_view script, const std::function<void()>& when_installed) {
    if (install_for_script(view, script)) {
        view.workbook()->reset();
        when_installed();
    }
}

void install_whatever_is_missing(const View& view, const std::vector<std::string>& lacked) {
    const auto script = calc::read_scripts(view.document().model()).initialization;
    if (lacked.empty() && environment::requirements_in(codec::utf8_of(script)).empty()) {
        install_listed(view, with_requirements(u"", environment::starter_packages()), [] {});
    } else {
        add_and_install(view, lacked, [] {});
    }
}

void install_completion_library(const View& view, const std::function<void()>& when_installed) {
    if (ask_and_install(view, &environment::Installer::plan_completion_library)) {
        when_installed();
    }
}

} // namespace pyforcalc::ui::packages
