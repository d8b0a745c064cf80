// Calc keeps two anchors for a shape. The API sets one; the one that is saved is worked out by a view, and only for the
// sheet that it shows. Left unset, it sends the .ods export into an endless loop that fills the disk.

#include "office/pictures/anchor.hpp"

#include "office/listeners.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"

#include <com/sun/star/document/XDocumentEventBroadcaster.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>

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

} // namespace

void anchor_to_cell(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell) {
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
