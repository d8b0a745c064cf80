// The commands org.pyforcalc:NAME, which menus, keys and infobars run.

#include "ui/settings/commands.hpp"
#include "office/component.hpp"
#include "ui/copies/copy_commands.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/help.hpp"
#include "ui/external/external_commands.hpp"
#include "ui/infobars/array_bar.hpp"
#include "ui/infobars/excel_bar.hpp"
#include "ui/infobars/package_bar.hpp"
#include "ui/infobars/table_bar.hpp"
#include "ui/query_dispatches.hpp"
#include "ui/scripts/script_commands.hpp"
#include "ui/sidebar/sidebar_command.hpp"
#include "ui/view.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XDispatchProvider.hpp>
#include <com/sun/star/lang/XInitialization.hpp>
#include <cppuhelper/implbase1.hxx>

#include <algorithm>
#include <array>

namespace pyforcalc::ui {
namespace {

struct Command {
    const char* name;
    void (*run)(const View&);
};

void reset_python(const View& view) {
    reset_previews(view);
    view.workbook()->reset();
}

constexpr std::array commands{
    Command{.name = "CopyForExcel", .run = save_copy_for_excel},
    Command{.name = "CopyWithValues", .run = save_copy_with_values},
    Command{.name = "EditCell", .run = edit_cell},
    Command{.name = "EditScript", .run = edit_script},
    Command{.name = "ExcelFindings", .run = show_excel_findings},
    Command{.name = "ExtendTable", .run = extend_short_table},
    Command{.name = "ExternalEditor", .run = edit_externally},
    Command{.name = "ExternalSettings", .run = open_external_editor_page},
    Command{.name = "ExternalStop", .run = stop_editing_externally},
    Command{.name = "ExternalUseFile", .run = use_external_code},
    Command{.name = "ExternalUseWorkbook", .run = use_workbook_code},
    Command{.name = "Help", .run = show_help},
    Command{.name = "Reset", .run = reset_python},
    Command{.name = "InstallPackages", .run = install_packages},
    Command{.name = "InsertButton", .run = choose_script_for_button},
    Command{.name = "RunOnce", .run = edit_code_to_run_once},
    Command{.name = "RunScript", .run = choose_script_to_run},
    Command{.name = "Settings", .run = open_settings_page},
    Command{.name = "Sidebar", .run = go_to_sidebar},
    Command{.name = "SpillArray", .run = spill_typed_array},
    Command{.name = "Trust", .run = change_trust},
    Command{.name = "Stop", .run = [](const View& view) { view.workbook()->stop(); }},
};

class CommandDispatch : public cppu::WeakImplHelper1<css::frame::XDispatch> {
public:
    CommandDispatch(View view, const Command& command) : view_(std::move(view)), command_(command) {}

    void SAL_CALL dispatch(const css::util::URL& /*url*/,
                           const Sequence<css::beans::PropertyValue>& /*arguments*/) override {
        if (const auto error = error_of([&] { command_.run(view_); })) {
            contain([&] { view_.warn(*error); });
        }
    }

    void SAL_CALL addStatusListener(const Reference<css::frame::XStatusListener>& listener,
                                    const css::util::URL& url) override {
        contain([&] {
            css::frame::FeatureStateEvent state;
            state.FeatureURL = url;
            state.IsEnabled = 1;
            listener->statusChanged(state);
        });
    }

    void SAL_CALL removeStatusListener(const Reference<css::frame::XStatusListener>& /*listener*/,
                                       const css::util::URL& /*url*/) override {}

private:
    View view_;
    Command command_;
};

class Commands
    : public cppu::ImplInheritanceHelper1<calc::Component<css::frame::XDispatchProvider>, css::lang::XInitialization> {
public:
    explicit Commands(const Reference<XComponentContext>& context)
        : ImplInheritanceHelper1(OUString("org.pyforcalc.Commands")), view_{.context = context, .frame = {}} {}

    void SAL_CALL initialize(const Sequence<Any>& arguments) override {
        if (arguments.hasElements()) {
            arguments[0] >>= view_.frame;
        }
    }

    Reference<css::frame::XDispatch> SAL_CALL queryDispatch(const css::util::URL& url, const OUString& /*target*/,
                                                            sal_Int32 /*flags*/) override {
        const auto* command =
            std::ranges::find_if(commands, [&](const Command& known) { return url.Path.equalsAscii(known.name); });
        Reference<css::frame::XDispatch> dispatch;
        if (command != commands.end() && view_.frame.is()) {
            contain([&] { dispatch = new CommandDispatch(view_, *command); });
        }
        return dispatch;
    }

    Sequence<Reference<css::frame::XDispatch>>
        SAL_CALL queryDispatches(const Sequence<css::frame::DispatchDescriptor>& requests) override {
        return query_dispatches(*this, requests);
    }

private:
    View view_;
};

} // namespace
} // namespace pyforcalc::ui

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_commands(css::uno::XComponentContext* context,
                                                                         const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::ui::Commands>(context);
}
