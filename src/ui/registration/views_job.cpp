// The job org.pyforcalc.Views, which gives each new Calc window our handling of spills, context menu, infobars and
// buttons.

#include "office/audience.hpp"
#include "office/component.hpp"
#include "office/job_model.hpp"
#include "office/listeners.hpp"
#include "office/main_thread.hpp"
#include "ui/charts.hpp"
#include "ui/editor/cell_menu.hpp"
#include "ui/editor/empty_call.hpp"
#include "ui/infobars/array_bar.hpp"
#include "ui/infobars/excel_bar.hpp"
#include "ui/infobars/infobars.hpp"
#include "ui/infobars/table_bar.hpp"
#include "ui/registration/view_listener.hpp"
#include "ui/scripts/button_records.hpp"
#include "ui/scripts/presses.hpp"

#include <com/sun/star/frame/XModel2.hpp>
#include <com/sun/star/sheet/XEnhancedMouseClickBroadcaster.hpp>
#include <com/sun/star/task/XJob.hpp>

#include <set>

namespace pyforcalc::ui {
namespace {

void attach(const Reference<XComponentContext>& context, const Reference<css::frame::XController>& controller) {
    static auto* const attached = new std::set<const css::frame::XController*>;
    // A print preview has no such clicks.
    const Reference<css::sheet::XEnhancedMouseClickBroadcaster> clicks(controller, css::uno::UNO_QUERY);
    const View view{.context = context, .frame = controller->getFrame()};
    if (!clicks.is() || !view.frame.is() || !attached->insert(controller.get()).second) {
        return;
    }
    controller->addEventListener(calc::on_disposing([key = controller.get()] { attached->erase(key); }));
    listen_for_spill_edits(view);
    extend_cell_menu(view);
    open_editor_for_empty_calls(view);
    attach_infobars(view);
    keep_charts_current(view);
    attach_excel_bar(view);
    attach_table_bar(view);
    if (calc::office_has_windows()) {
        attach_array_bar(view);
        scripts::keep_buttons_through_saves(view.document());
        scripts::keep_hearing_presses(view);
    }
}

class ViewsJob : public calc::Component<css::task::XJob> {
public:
    explicit ViewsJob(const Reference<XComponentContext>& context)
        : Component("org.pyforcalc.Views"), context_(context) {}

    // The job learns the document, and not which of its windows is new.
    Any SAL_CALL execute(const Sequence<css::beans::NamedValue>& arguments) override {
        contain([&] {
            const auto model = as<css::frame::XModel2>(calc::model_of_job(arguments));
            // Another program's thread may still be building the window.
            calc::post_to_main_thread(context_, [context = context_, model] {
                // It may have closed by then.
                error_of([&] {
                    for (const auto all = model->getControllers(); all->hasMoreElements() != 0;) {
                        attach(context, as<css::frame::XController>(all->nextElement()));
                    }
                });
            });
        });
        return {};
    }

private:
    Reference<XComponentContext> context_;
};

} // namespace
} // namespace pyforcalc::ui

extern "C" SAL_DLLPUBLIC_EXPORT css::uno::XInterface* pyforcalc_views(css::uno::XComponentContext* context,
                                                                      const css::uno::Sequence<css::uno::Any>&) {
    return pyforcalc::calc::construct<pyforcalc::ui::ViewsJob>(context);
}
