// A button holds no address and no macro, so nothing in a file can pose as a press. We listen to its control.
//
// Calc makes a control for each pane of each window, and anew whenever a sheet is shown. Only a form's events reach all
// of them, so each button gets an event of the one type that the office neither runs as a macro nor saves.

#include "ui/scripts/presses.hpp"
#include "office/drawings.hpp"

#include "office/main_thread.hpp"
#include "office/scoped.hpp"
#include "script/run.hpp"
#include "ui/scripts/button_shapes.hpp"
#include "ui/scripts/marked_scripts.hpp"

#include <com/sun/star/awt/ActionEvent.hpp>
#include <com/sun/star/awt/XControl.hpp>
#include <com/sun/star/container/XChild.hpp>
#include <com/sun/star/form/XFormsSupplier2.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/script/XEventAttacherManager.hpp>
#include <com/sun/star/sheet/XActivationBroadcaster.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>
#include <cppuhelper/implbase1.hxx>
#include <cppuhelper/implbase2.hxx>
#include <rtl/ref.hxx>

#include <algorithm>

namespace pyforcalc::ui::scripts {
namespace {

css::script::ScriptEventDescriptor event_for_presses() {
    return {"XActionListener", "actionPerformed", {}, "VBAInterop", {}};
}

template <typename Event>
bool is_for_presses(const Event& event, const OUString& method) {
    const auto ours = event_for_presses();
    return event.ScriptType == ours.ScriptType && method == ours.EventMethod;
}

calc::Document document_with(Reference<XInterface> part) {
    while (!Reference<css::frame::XModel>(part, css::uno::UNO_QUERY).is()) {
        part = as<css::container::XChild>(part)->getParent();
    }
    return calc::Document(as<css::beans::XPropertySet>(part));
}

void follow_press(const Reference<XComponentContext>& context, const Reference<css::awt::XControl>& control) {
    const auto model = as<css::beans::XPropertySet>(control->getModel());
    const auto name = model->getPropertyValue("Name").get<OUString>();
    if (!is_button_name(name)) {
        return;
    }
    const auto view = script::view_of_document(context, document_with(model));
    if (const auto script = script_in(name); !script) {
        view.warn("This button needs a later version of Python for Calc.");
    } else if (const auto error = error_of([&] { run_marked(view, *script); })) {
        view.warn(*error);
    }
}

class PressListener : public cppu::WeakImplHelper1<css::script::XScriptListener> {
public:
    explicit PressListener(const Reference<XComponentContext>& context) : context_(context) {}

    void SAL_CALL firing(const css::script::ScriptEvent& event) override {
        contain([&] {
            css::awt::ActionEvent action;
            if (is_following_ || !is_for_presses(event, event.MethodName) || !event.Arguments.hasElements() ||
                !(event.Arguments[0] >>= action)) {
                return;
            }
            // The script may delete the button, which is still at work here.
            calc::post_to_main_thread(context_, [this, control = as<css::awt::XControl>(action.Source)] {
                const calc::AtExit end([this] { is_following_ = false; });
                follow_press(context_, control);
            });
            is_following_ = true;
        });
    }

    Any SAL_CALL approveFiring(const css::script::ScriptEvent& /*event*/) override { return {}; }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    Reference<XComponentContext> context_;
    // Calc may tie a control to its form several times, and then tells of one press as often.
    bool is_following_ = false;
};

void hear_form(const Reference<XComponentContext>& context, const Reference<css::container::XIndexAccess>& form) {
    // Never destroyed: at exit UNO is gone already.
    static const auto* const listener = new Reference<css::script::XScriptListener>(new PressListener(context));
    const auto events = as<css::script::XEventAttacherManager>(form);
    for (sal_Int32 index = 0, count = form->getCount(); index < count; ++index) {
        const auto part = as<css::beans::XPropertySet>(form->getByIndex(index));
        if (!is_button_name(part->getPropertyValue("Name").get<OUString>())) {
            continue;
        }
        const auto known = events->getScriptEvents(index);
        if (std::ranges::none_of(items(known),
                                 [](const auto& each) { return is_for_presses(each, each.EventMethod); })) {
            events->registerScriptEvent(index, event_for_presses());
        }
        // A form can't say who listens to it, and would call twice whoever was added twice.
        events->removeScriptListener(*listener);
        events->addScriptListener(*listener);
    }
}

// A button that is pasted gets selected, and a sheet that is copied gets shown.
class NewButtonWatch
    : public cppu::WeakImplHelper2<css::view::XSelectionChangeListener, css::sheet::XActivationEventListener> {
public:
    explicit NewButtonWatch(View view) : view_(std::move(view)) {}

    void SAL_CALL selectionChanged(const css::lang::EventObject& /*event*/) override { look(); }
    void SAL_CALL activeSpreadsheetChanged(const css::sheet::ActivationEvent& /*event*/) override { look(); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    // Calc may be halfway through a change to its sheets, and the window may be gone afterwards.
    void look() {
        if (std::exchange(is_due_, true)) {
            return;
        }
        contain(view_.posting([self = rtl::Reference(this)] {
            self->is_due_ = false;
            error_of([&] { hear_presses(self->view_); });
        }));
    }

    View view_;
    bool is_due_ = false;
};

} // namespace

void hear_presses(const View& view) {
    const auto sheet = as<css::sheet::XSpreadsheetView>(view.frame->getController())->getActiveSheet();
    const auto page =
        as<css::form::XFormsSupplier2>(calc::draw_page(view.document(), calc::block_of_cells(sheet).first.sheet));
    if (page->hasForms() == 0) {
        return;
    }
    const auto forms = as<css::container::XIndexAccess>(page->getForms());
    for (sal_Int32 index = 0, count = forms->getCount(); index < count; ++index) {
        hear_form(view.context, as<css::container::XIndexAccess>(forms->getByIndex(index)));
    }
}

void keep_hearing_presses(const View& view) {
    const auto controller = view.frame->getController();
    const rtl::Reference watch(new NewButtonWatch(view));
    as<css::view::XSelectionSupplier>(controller)->addSelectionChangeListener(watch.get());
    as<css::sheet::XActivationBroadcaster>(controller)->addActivationEventListener(watch.get());
    hear_presses(view);
}

} // namespace pyforcalc::ui::scripts
