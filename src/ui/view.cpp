#include "ui/view.hpp"

#include "calc/main_thread.hpp"
#include "calc/office.hpp"

#include <com/sun/star/awt/MessageBoxButtons.hpp>
#include <com/sun/star/awt/MessageBoxResults.hpp>
#include <com/sun/star/awt/Toolkit.hpp>
#include <com/sun/star/frame/DispatchHelper.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>

namespace pyforcalc::ui {
namespace {

sal_Int16 show_box(const View& view, css::awt::MessageBoxType type, sal_Int32 buttons, const std::string& text) {
    const auto parent = as<css::awt::XWindowPeer>(view.frame->getContainerWindow());
    return css::awt::Toolkit::create(view.context)
        ->createMessageBox(parent, type, buttons, "Python for Calc", from_utf8(text))
        ->execute();
}

} // namespace

calc::Document View::document() const {
    const auto controller = as<css::frame::XController>(frame->getController());
    return calc::Document(as<css::beans::XPropertySet>(controller->getModel()));
}

std::shared_ptr<calc::Workbook> View::workbook() const {
    return calc::Office::get(context)->workbook(document().model());
}

// Only the view's saved state has it: "zoom;sheet;tabs;" and then "column/row/..." for each sheet, with "+" for "/"
// past row 8,192.
calc::Position View::active_cell() const {
    const auto controller = as<css::frame::XController>(frame->getController());
    const auto sheet = as<css::sheet::XSpreadsheetView>(controller)->getActiveSheet();
    const std::int32_t index = as<css::sheet::XCellRangeAddressable>(sheet)->getRangeAddress().Sheet;
    const auto cursor = controller->getViewData().get<OUString>().getToken(3 + index, ';').replace('+', '/');
    return {.sheet = index, .row = cursor.getToken(1, '/').toInt32(), .column = cursor.getToken(0, '/').toInt32()};
}

void View::select(const calc::Block& block) const {
    as<css::view::XSelectionSupplier>(frame->getController())->select(Any(document().range(block)));
}

void View::dispatch(const OUString& command, const Sequence<css::beans::PropertyValue>& arguments) const {
    css::frame::DispatchHelper::create(context)->executeDispatch(as<css::frame::XDispatchProvider>(frame), command, "",
                                                                 0, arguments);
}

std::function<void()> View::posting(std::function<void()> work) const {
    return [office = context, kept = std::move(work)] { calc::post_to_main_thread(office, kept); };
}

void View::warn(const std::string& message) const {
    show_box(*this, css::awt::MessageBoxType_WARNINGBOX, css::awt::MessageBoxButtons::BUTTONS_OK, message);
}

bool View::ask(const std::string& question) const {
    namespace buttons = css::awt::MessageBoxButtons;
    return show_box(*this, css::awt::MessageBoxType_QUERYBOX, buttons::BUTTONS_YES_NO | buttons::DEFAULT_BUTTON_NO,
                    question) == css::awt::MessageBoxResults::YES;
}

} // namespace pyforcalc::ui
