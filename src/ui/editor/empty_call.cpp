#include "ui/editor/empty_call.hpp"

#include "office/listeners.hpp"
#include "office/main_thread.hpp"
#include "ui/editor/call_text.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <com/sun/star/util/XChangesNotifier.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::ui {
namespace {

// Calc reports the user's entries here, and not those of macros, Undo or a file that is loaded.
class EmptyCallListener : public cppu::WeakImplHelper1<css::util::XChangesListener> {
public:
    explicit EmptyCallListener(View view) : view_(std::move(view)) {}

    void SAL_CALL changesOccurred(const css::util::ChangesEvent& event) override {
        contain([&] {
            if (event.Changes.getLength() == 1 && event.Changes[0].Accessor == Any(OUString("cell-change"))) {
                note_entry(Reference<css::table::XCell>(event.Changes[0].ReplacedElement, css::uno::UNO_QUERY));
            }
        });
    }

    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    void note_entry(const Reference<css::table::XCell>& cell) const {
        if (!cell.is() || cell->getType() != css::table::CellContentType_FORMULA) {
            return;
        }
        const auto text = cell->getFormula();
        const auto controller = view_.frame->getController();
        if (editor::is_empty_call(view_of(text)) && controller->getModel()->getCurrentController() == controller) {
            // Calc has yet to move the cursor on.
            calc::post_to_main_thread(view_.context, [view = view_, block = calc::block_of_cells(cell)] {
                view.select(block);
                view.dispatch("org.pyforcalc:EditCell");
            });
        }
    }

    View view_;
};

} // namespace

void open_editor_for_empty_calls(const View& view) {
    const auto controller = view.frame->getController();
    const auto document = as<css::util::XChangesNotifier>(controller->getModel());
    const Reference<css::util::XChangesListener> listener(new EmptyCallListener(view));
    document->addChangesListener(listener);
    controller->addEventListener(
        calc::on_disposing([document, listener] { document->removeChangesListener(listener); }));
}

void clear_empty_call(const calc::Document& document, const calc::Position& position) {
    if (const auto formula = document.formula_at(position); formula && editor::is_empty_call(formula->text)) {
        as<css::sheet::XSheetOperation>(document.range(formula->block))->clearContents(css::sheet::CellFlags::FORMULA);
    }
}

} // namespace pyforcalc::ui
