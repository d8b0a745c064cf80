// Calc keeps two anchors for a shape. The API sets one; the one that is saved is worked out by a view, and only for the
// sheet that it shows. Left unset, it sends the .ods export into an endless loop that fills the disk.

#include "office/pictures/anchor.hpp"

#include "office/audience.hpp"
#include "office/editing.hpp"
#include "office/listeners.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"

#include <com/sun/star/awt/XWindow2.hpp>
#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/frame/XFrame.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XActivationBroadcaster.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::calc {
namespace {

// False if there is no view of the sheets, as in a print preview, or if it can't show this one.
bool anchor_in_view(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell) {
    const Reference<css::sheet::XSpreadsheetView> view(as<css::frame::XModel>(document.model())->getCurrentController(),
                                                       css::uno::UNO_QUERY);
    if (!view.is()) {
        return false;
    }
    const auto shown_before = view->getActiveSheet();
    const auto selector = as<css::view::XSelectionSupplier>(view);
    const AtExit go_back([&, selection = selector->getSelection()] {
        if (block_of_cells(shown_before).first.sheet == cell.sheet) {
            return;
        }
        view->setActiveSheet(shown_before);
        // Each sheet keeps its cursor, but a larger selection is dropped.
        if (!Reference<css::table::XCell>(selection, css::uno::UNO_QUERY).is()) {
            selector->select(selection);
        }
    });
    view->setActiveSheet(document.sheet(cell.sheet));
    if (block_of_cells(view->getActiveSheet()).first.sheet != cell.sheet) {
        return false;
    }
    const auto place = shape->getPosition();
    as<css::beans::XPropertySet>(shape)->setPropertyValue("Anchor", Any(document.cell(cell)));
    // The view looks at a shape when it moves.
    shape->setPosition({place.X, place.Y + 5});
    shape->setPosition(place);
    return true;
}

// Showing another sheet, even for an instant, would enter what the user is typing. It would also end their work on a
// shape, and selecting a block again moves the cursor and scrolls to it.
bool would_disturb_the_user(const Document& document, std::int32_t sheet) {
    const auto controller = as<css::frame::XModel>(document.model())->getCurrentController();
    const Reference<css::sheet::XSpreadsheetView> view(controller, css::uno::UNO_QUERY);
    if (!office_has_windows() || !view.is() || block_of_cells(view->getActiveSheet()).first.sheet == sheet ||
        as<css::awt::XWindow2>(controller->getFrame()->getContainerWindow())->isVisible() == 0) {
        return false;
    }
    const auto selection = as<css::view::XSelectionSupplier>(view)->getSelection();
    return !Reference<css::table::XCell>(selection, css::uno::UNO_QUERY).is() || is_editing(controller);
}

// Anchors a shape once the user goes to its sheet. Until then it keeps the anchor that it has, which can be saved.
// It stays in the view's list when it is done, since Calc is going through that list at the time.
class AnchorWhenShown : public cppu::WeakImplHelper1<css::sheet::XActivationEventListener> {
public:
    AnchorWhenShown(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell)
        : document_(document), shape_(shape), place_(shape->getPosition()), cell_(document.cell(cell)) {}

    void SAL_CALL activeSpreadsheetChanged(const css::sheet::ActivationEvent& event) override {
        contain([&] {
            if (!shape_.is() || block_of_cells(event.ActiveSheet).first.sheet != block_of_cells(cell_).first.sheet) {
                return;
            }
            const auto shape = std::exchange(shape_, {});
            // A shape that has been moved since belongs to another cell.
            if (const auto place = shape->getPosition(); place.X == place_.X && place.Y == place_.Y) {
                const QuietEdit quiet(document_);
                anchor_in_view(document_, shape, block_of_cells(cell_).first);
            }
        });
    }

    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override { shape_.clear(); }

private:
    Document document_;
    Reference<css::drawing::XShape> shape_;
    css::awt::Point place_;
    Reference<css::table::XCell> cell_; // follows the cell if rows or sheets are inserted
};

} // namespace

void anchor_to_cell(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell) {
    if (would_disturb_the_user(document, cell.sheet)) {
        as<css::sheet::XActivationBroadcaster>(as<css::frame::XModel>(document.model())->getCurrentController())
            ->addActivationEventListener(new AnchorWhenShown(document, shape, cell));
        return;
    }
    if (anchor_in_view(document, shape, cell) ||
        as<css::frame::XModel>(document.model())->getCurrentController().is()) {
        return;
    }
    as<css::document::XDocumentEventBroadcaster>(document.model())
        ->addDocumentEventListener(on_document_event([waiting = shape, cell](const auto& event) mutable {
            if (event.EventName == "OnViewCreated" && waiting.is()) {
                const Document loaded(as<css::beans::XPropertySet>(event.Source));
                const QuietEdit quiet(loaded);
                anchor_in_view(loaded, std::exchange(waiting, {}), cell);
            }
        }));
}

} // namespace pyforcalc::calc
