#include "ui/view.hpp"

#include "office/main_thread.hpp"
#include "ui/message_box.hpp"
#include "workbook/office.hpp"

#include <com/sun/star/frame/DispatchHelper.hpp>
#include <com/sun/star/sheet/XSpreadsheetView.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>

namespace pyforcalc::ui {
namespace {

MessageBox box_over(const View& view) {
    return {.context = view.context, .parent = as<css::awt::XWindowPeer>(view.frame->getContainerWindow())};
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
    const std::int32_t index = calc::block_of_cells(sheet).first.sheet;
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
    box_over(*this).warn(message);
}

bool View::ask(const std::string& question) const {
    namespace buttons = css::awt::MessageBoxButtons;
    return box_over(*this).ask(buttons::BUTTONS_YES_NO | buttons::DEFAULT_BUTTON_NO, question) ==
           css::awt::MessageBoxResults::YES;
}

} // namespace pyforcalc::ui
