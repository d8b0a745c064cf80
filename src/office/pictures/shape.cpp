#include "office/pictures/shape.hpp"

#include "office/drawings.hpp"
#include "office/pictures/anchor.hpp"
#include "office/pictures/graphic.hpp"
#include "office/scoped.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNamed.hpp>
#include <com/sun/star/document/XUndoManager.hpp>
#include <com/sun/star/lang/XServiceInfo.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/text/WritingMode2.hpp>

#include <algorithm>
#include <map>

namespace pyforcalc::calc {
namespace {

constexpr const char* graphic_shape_service = "com.sun.star.drawing.GraphicObjectShape";

Any load_graphic(const Reference<XComponentContext>& context, std::string_view bytes) {
    const auto graphic = graphic_from(context, bytes);
    if (!graphic.is()) {
        throw std::runtime_error("LibreOffice can't read a formula's picture");
    }
    return Any(graphic);
}

// Saving as .xlsx rounds a picture's corners to its rows and columns.
bool is_about(std::int32_t length, std::int32_t wanted) {
    return std::abs(length - wanted) <= 50 + wanted / 100;
}

// Runs `edit` as part of the user's last step. False if there is no step to join.
bool edit_in_last_step(const Reference<css::document::XUndoManager>& undo, const std::function<void()>& edit) {
    if (undo->isLocked() != 0 || error_of([&] { undo->enterHiddenUndoContext(); })) {
        return false;
    }
    const AtExit leave([&] { undo->leaveUndoContext(); });
    edit();
    return true;
}

} // namespace

css::awt::Size fitted_into(const css::awt::Size& room, const css::awt::Size& proportions) {
    const double width = std::max(proportions.Width, 1);
    const double height = std::max(proportions.Height, 1);
    const auto scale = std::min(room.Width / width, room.Height / height);
    return {static_cast<sal_Int32>(width * scale), static_cast<sal_Int32>(height * scale)};
}

PictureShape::PictureShape(const Reference<css::drawing::XShape>& shape, const PictureLabel& first_label,
                           bool is_grouped)
    : label(first_label), shape_(shape), properties_(as<css::beans::XPropertySet>(shape)), is_grouped_(is_grouped) {}

void PictureShape::collect(const Reference<css::drawing::XShapes>& shapes, std::int32_t sheet, bool is_group,
                           std::vector<PictureShape>& found) {
    for (sal_Int32 index = 0, count = shapes->getCount(); index < count; ++index) {
        const auto shape = as<css::drawing::XShape>(shapes->getByIndex(index));
        if (const Reference<css::drawing::XShapes> group(shape, css::uno::UNO_QUERY); group.is()) {
            collect(group, sheet, true, found);
        } else if (as<css::lang::XServiceInfo>(shape)->supportsService(from_utf8(graphic_shape_service)) != 0) {
            if (const auto read = PictureLabel::read(as<css::container::XNamed>(shape)->getName(), sheet)) {
                found.push_back(PictureShape(shape, *read, is_group));
            }
        }
    }
}

std::vector<PictureShape> PictureShape::on_sheet(const Document& document, std::int32_t sheet) {
    std::vector<PictureShape> found;
    collect(draw_page(document, sheet), sheet, false, found);
    // Calc leaves a deleted row's picture on the row that moves up, whose own picture has the better claim.
    std::multimap<std::pair<bool, Position>, PictureShape, std::greater<>> by_claim;
    for (const auto& picture : found) {
        by_claim.emplace(std::pair(!picture.is_hidden(), picture.label.owner), picture);
    }
    std::ranges::transform(by_claim, found.begin(), [](const auto& claim) { return claim.second; });
    return found;
}

PictureShape PictureShape::add(const Document& document, const Position& owner) {
    const auto shape = document.create<css::drawing::XShape>(from_utf8(graphic_shape_service));
    draw_page(document, owner.sheet)->add(shape);
    const auto size = shape->getSize();
    return {shape, {.owner = owner, .anchor = owner, .width = size.Width, .height = size.Height}, false};
}

Position PictureShape::anchor() const {
    const Reference<css::sheet::XCellAddressable> cell(properties_->getPropertyValue("Anchor"), css::uno::UNO_QUERY);
    if (!cell.is()) {
        return label.anchor;
    }
    const auto address = cell->getCellAddress();
    return {.sheet = label.anchor.sheet, .row = address.Row, .column = address.Column};
}

bool PictureShape::is_hidden() const {
    return !properties_->getPropertyValue("Visible").get<bool>();
}

void PictureShape::show(const Reference<XComponentContext>& context, const codec::Image& image) {
    properties_->setPropertyValue("Graphic", load_graphic(context, image.bytes));
    if (is_hidden()) {
        properties_->setPropertyValue("Visible", Any(true));
        properties_->setPropertyValue("Printable", Any(true));
    }
    const auto size = shape_->getSize();
    if (label.width == 0 && label.height == 0) {
        // No shape has this size, so the fitted one is kept like one that the user chose.
        label.width = label.height = 1;
        shape_->setSize(fitted_into(size, {static_cast<sal_Int32>(image.width), static_cast<sal_Int32>(image.height)}));
    } else if (is_about(size.Width, label.width) && is_about(size.Height, label.height)) {
        label.width = static_cast<std::int32_t>(image.width);
        label.height = static_cast<std::int32_t>(image.height);
        shape_->setSize({label.width, label.height});
    }
}

void PictureShape::move_to(const Document& document, const Position& cell) {
    // Clear of the cell's edge, which rounding might give to its neighbour.
    constexpr sal_Int32 inset = 10;
    const auto target = as<css::beans::XPropertySet>(document.cell(cell));
    const auto corner = target->getPropertyValue("Position").get<css::awt::Point>();
    const auto layout = as<css::beans::XPropertySet>(document.sheet(cell.sheet))->getPropertyValue("TableLayout");
    const auto left =
        layout.get<sal_Int16>() == css::text::WritingMode2::RL_TB
            ? corner.X + target->getPropertyValue("Size").get<css::awt::Size>().Width - shape_->getSize().Width - inset
            : corner.X + inset;
    shape_->setPosition({left, corner.Y + inset});
    anchor_to_cell(document, shape_, cell);
}

void PictureShape::hide(const Reference<XComponentContext>& context) {
    if (!is_hidden()) {
        properties_->setPropertyValue("Visible", Any(false));
        properties_->setPropertyValue("Printable", Any(false));
        properties_->setPropertyValue("Graphic", Any(empty_graphic(context)));
    }
}

// Undo steps point at shapes without owning them, so Calc crashes on one whose shape was removed behind its back.
bool PictureShape::try_to_remove(const Document& document, bool has_formula) {
    if (is_grouped_) {
        return false;
    }
    const auto remove = [&] { draw_page(document, label.owner.sheet)->remove(shape_); };
    const auto undo = document.undo_manager();
    const auto redo_steps = undo->getAllRedoActionTitles().getLength();
    if (redo_steps == 0 && undo->getAllUndoActionTitles().hasElements()) {
        return edit_in_last_step(undo, remove);
    }
    // Joining a step would end Redo. A lone step to redo is then the formula's entry, which is older than the picture.
    if (redo_steps == 0 || (redo_steps == 1 && !has_formula && !is_hidden())) {
        document.without_undo(remove);
        return true;
    }
    return false;
}

void PictureShape::save_label(const Document& document) {
    label.anchor = anchor();
    const auto named = as<css::container::XNamed>(shape_);
    if (const auto name = label.name(); named->getName() != name) {
        document.without_undo([&] { named->setName(name); });
    }
}

} // namespace pyforcalc::calc
