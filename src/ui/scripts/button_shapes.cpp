#include "ui/scripts/button_shapes.hpp"

#include "office/drawings.hpp"
#include "office/pictures/anchor.hpp"
#include "ui/selection.hpp"
#include "ui/undo_step.hpp"

#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/text/WritingMode2.hpp>
#include <com/sun/star/util/XModifiable.hpp>
#include <com/sun/star/view/XFormLayerAccess.hpp>
#include <rtl/character.hxx>

#include <algorithm>

namespace pyforcalc::ui::scripts {
namespace {

using css::beans::XPropertySet;
using css::drawing::XControlShape;

constexpr const char* push_button_service = "com.sun.star.form.component.CommandButton";

css::awt::Point corner_of_cell(const calc::Document& document, const calc::Position& cell) {
    return as<XPropertySet>(document.cell(cell))->getPropertyValue("Position").get<css::awt::Point>();
}

void collect_push_buttons(const Reference<css::drawing::XShapes>& shapes,
                          std::vector<Reference<XControlShape>>& found) {
    for (sal_Int32 index = 0, count = shapes->getCount(); index < count; ++index) {
        const auto shape = shapes->getByIndex(index);
        if (const Reference<css::drawing::XShapes> group(shape, css::uno::UNO_QUERY); group.is()) {
            collect_push_buttons(group, found);
        } else if (const Reference<XControlShape> control(shape, css::uno::UNO_QUERY); control.is()) {
            const Reference<css::lang::XServiceInfo> model(control->getControl(), css::uno::UNO_QUERY);
            if (model.is() && model->supportsService(from_utf8(push_button_service)) != 0 &&
                as<XPropertySet>(model)->getPropertyValue("EnableVisible").get<bool>()) {
                found.push_back(control);
            }
        }
    }
}

// "Make report" for make_report.
OUString label_for_script(const OUString& script) {
    const auto words = script.replace('_', ' ').trim();
    return words.isEmpty() ? script : words.copy(0, 1).toAsciiUpperCase() + words.copy(1);
}

// Calc records no Undo for a new shape, and crashes on a later step whose shape was removed behind its back. So Undo
// only hides the button.
Change showing_button(const Reference<XControlShape>& shape, bool shows) {
    return [=](calc::Workbook& workbook) {
        const auto set = [&](const Reference<XPropertySet>& target, const OUString& property) {
            workbook.document().without_undo([&] { target->setPropertyValue(property, Any(shows)); });
        };
        set(as<XPropertySet>(shape), "Visible");
        set(as<XPropertySet>(shape->getControl()), "EnableVisible");
        as<css::util::XModifiable>(workbook.document().model())->setModified(1);
    };
}

} // namespace

bool is_button_name(const OUString& name) {
    OUString rest;
    return name.startsWith("pyforcalc_", &rest) && !rest.isEmpty() && rtl::isAsciiDigit(rest[0]);
}

std::optional<OUString> script_in(const OUString& button_name) {
    OUString script;
    // Calc may number a copy, after a space.
    return button_name.startsWith(button_name_for({}), &script) ? std::optional(script.getToken(0, ' ')) : std::nullopt;
}

OUString button_name_for(const OUString& script) {
    return "pyforcalc_1_" + script;
}

std::vector<Reference<XControlShape>> push_buttons_on(const calc::Document& document, std::int32_t sheet) {
    std::vector<Reference<XControlShape>> found;
    collect_push_buttons(calc::draw_page(document, sheet), found);
    return found;
}

std::optional<Button> button_of(const calc::Document& document, std::int32_t sheet,
                                const Reference<XControlShape>& shape) {
    const auto model = as<XPropertySet>(shape->getControl());
    const auto script = script_in(model->getPropertyValue("Name").get<OUString>());
    if (!script) {
        return std::nullopt;
    }
    const Reference<css::sheet::XCellAddressable> anchor(as<XPropertySet>(shape)->getPropertyValue("Anchor"),
                                                         css::uno::UNO_QUERY);
    auto cell = anchor.is() ? calc::position_of(anchor->getCellAddress()) : calc::Position{};
    cell.sheet = sheet;
    const auto corner = corner_of_cell(document, cell);
    const auto place = shape->getPosition();
    return Button{.script = *script,
                  .label = model->getPropertyValue("Label").get<OUString>(),
                  .cell = cell,
                  .offset = {place.X - corner.X, place.Y - corner.Y},
                  .size = shape->getSize()};
}

Reference<XControlShape> add_button(const calc::Document& document, const Button& button) {
    const auto corner = corner_of_cell(document, button.cell);
    const auto model = document.create<XPropertySet>(from_utf8(push_button_service));
    model->setPropertyValue("Name", Any(button_name_for(button.script)));
    model->setPropertyValue("Label", Any(button.label));
    // The sheet keeps the keyboard, for Ctrl+Z.
    model->setPropertyValue("FocusOnClick", Any(false));
    model->setPropertyValue("Printable", Any(false));
    auto shape = document.create<XControlShape>("com.sun.star.drawing.ControlShape");
    shape->setControl(as<css::awt::XControlModel>(model));
    document.without_undo([&] { calc::draw_page(document, button.cell.sheet)->add(as<css::drawing::XShape>(shape)); });
    shape->setSize(button.size);
    shape->setPosition({corner.X + button.offset.X, corner.Y + button.offset.Y});
    document.without_undo([&] { calc::anchor_to_cell(document, as<css::drawing::XShape>(shape), button.cell); });
    return shape;
}

void insert_button(const View& view, const OUString& script) {
    const auto document = view.document();
    const auto cell = view.active_cell();
    const char* obstacle = is_read_only(document)               ? "the workbook is open read-only"
                           : is_protected(document, cell.sheet) ? "the sheet is protected"
                           : is_editing(view)                   ? "a cell is being edited"
                                                                : nullptr;
    if (obstacle != nullptr) {
        throw std::runtime_error(std::string("No button was inserted: ") + obstacle + ".");
    }
    constexpr sal_Int32 inset = 10; // clear of the cell's edge, which rounding might give to its neighbour
    const auto label = label_for_script(script);
    const css::awt::Size size(std::max(2500, 700 + 220 * label.getLength()), 850);
    const auto layout = as<XPropertySet>(document.sheet(cell.sheet))->getPropertyValue("TableLayout").get<sal_Int16>();
    const auto cell_size = as<XPropertySet>(document.cell(cell))->getPropertyValue("Size").get<css::awt::Size>();
    const auto left = layout == css::text::WritingMode2::RL_TB ? cell_size.Width - size.Width - inset : inset;
    const auto shape =
        add_button(document, {.script = script, .label = label, .cell = cell, .offset = {left, inset}, .size = size});
    change_undoably(*view.workbook(), "Insert Button", showing_button(shape, true), showing_button(shape, false));
    // A new workbook is in design mode, where a click only selects a button.
    document.model()->setPropertyValue("ApplyFormDesignMode", Any(false));
    as<css::view::XFormLayerAccess>(view.frame->getController())->setFormDesignMode(0);
}

} // namespace pyforcalc::ui::scripts
