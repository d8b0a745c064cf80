#include "ui/sidebar/call_typing.hpp"

#include "ui/selection.hpp"

#include <com/sun/star/awt/XToolkitRobot.hpp>
#include <com/sun/star/awt/XWindowPeer.hpp>
#include <com/sun/star/util/CellProtection.hpp>

namespace pyforcalc::ui {
namespace {

bool takes_no_typing(const View& view) {
    const auto document = view.document();
    const auto cell = view.active_cell();
    const auto protection = as<css::beans::XPropertySet>(document.cell(cell))->getPropertyValue("CellProtection");
    return is_read_only(document) ||
           (is_protected(document, cell.sheet) && protection.get<css::util::CellProtection>().IsLocked != 0);
}

} // namespace

void type_call_of(const View& view, const OUString& function) {
    const bool has_open_entry = is_editing(view);
    const auto sheet = view.frame->getComponentWindow();
    sheet->setFocus();
    // Calc would complain of each key.
    if (!has_open_entry && (selected_blocks(view).empty() || takes_no_typing(view))) {
        view.warn("Select a cell that can be edited, and then choose the function again.");
        return;
    }
    const auto robot = as<css::awt::XToolkitRobot>(as<css::awt::XWindowPeer>(sheet)->getToolkit());
    css::awt::KeyEvent press;
    press.Source = sheet;
    for (const auto letter : (has_open_entry ? u"" : u"=") + to_utf16(function) + u'(') {
        press.KeyChar = letter;
        robot->keyPress(press);
        robot->keyRelease(press);
    }
}

} // namespace pyforcalc::ui
