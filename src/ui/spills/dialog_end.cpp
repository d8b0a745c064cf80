#include "ui/spills/dialog_end.hpp"

#include "office/listeners.hpp"
#include "office/main_thread.hpp"
#include "office/scoped.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>

namespace pyforcalc::ui {

void run_through_dialog(const View& view, const std::function<void()>& command, std::function<void()> after) {
    struct Watch {
        bool is_open = false;
        std::function<void()> on_close;
    };
    const auto watch = std::make_shared<Watch>();
    // The office sends this event as a modal dialog opens, and again as it closes.
    const auto listener = calc::on_document_event([watch](const css::document::DocumentEvent& event) {
        if (event.EventName == "OnModeChanged") {
            watch->is_open = !watch->is_open;
            if (watch->on_close) {
                std::exchange(watch->on_close, nullptr)();
            }
        }
    });
    const auto events = as<css::document::XDocumentEventBroadcaster>(view.document().model());
    events->addDocumentEventListener(listener);
    const auto stop_watching = [events, listener] { events->removeDocumentEventListener(listener); };
    {
        const calc::AtExit stop_unless_open([&] {
            if (!watch->is_open) {
                stop_watching();
            }
        });
        command();
    }
    if (!watch->is_open) {
        after();
        return;
    }
    watch->on_close = [context = view.context, stop_watching, then = std::move(after)] {
        stop_watching();
        // Calc acts only after this event.
        calc::post_to_main_thread(context, then);
    };
}

} // namespace pyforcalc::ui
