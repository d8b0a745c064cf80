#include "script/operations.hpp"

#include "edit/address.hpp"
#include "office/drawings.hpp"
#include "office/pictures/graphic.hpp"
#include "office/pictures/label.hpp"
#include "script/shapes.hpp"

#include <com/sun/star/container/XNamed.hpp>

namespace pyforcalc::script {
namespace {

constexpr const char* picture_service = "com.sun.star.drawing.GraphicObjectShape";

// Without those that formulas show, and those that Undo has taken back.
std::vector<Reference<css::drawing::XShape>> pictures_on(const Document& document, std::int32_t sheet) {
    auto pictures = shapes_on(document, sheet, from_utf8(picture_service));
    std::erase_if(pictures, [&](const auto& shape) {
        return !property_of(shape, "Visible").template get<bool>() ||
               PictureLabel::read(as<css::container::XNamed>(shape)->getName(), sheet).has_value();
    });
    return pictures;
}

// Calc records no Undo for a new shape, and crashes on a later step whose shape was removed behind its back. So Undo
// only empties and hides this one.
Json add_picture(const Operation& operation) {
    const auto& document = operation.document();
    const auto& context = operation.step.view().context;
    const auto sheet = operation.sheet();
    const auto place = rectangle_of(operation);
    const auto* image = std::get_if<codec::Image>(&operation.data);
    const auto graphic = image != nullptr ? graphic_from(context, image->bytes) : nullptr;
    if (!graphic.is()) {
        throw std::invalid_argument("LibreOffice can't read the picture");
    }
    if (PictureLabel::read(operation.text("name"), sheet)) {
        throw std::invalid_argument("Such names are kept for the pictures of formulas");
    }
    operation.check_unprotected(sheet);
    operation.step.begin_change();
    operation.step.journal().note("picture added on " + sheet_name(document, sheet), to_utf8(operation.text("name")));
    const auto shape = document.create<css::drawing::XShape>(from_utf8(picture_service));
    const auto shapes = draw_page(document, sheet);
    shapes->add(shape);
    operation.step.after_rolling_back([=] { document.without_undo([&] { shapes->remove(shape); }); });
    const auto showing = [shape](const Any& shown, bool is_visible) {
        return [=](const Document&) {
            set_property(shape, "Graphic", shown);
            set_property(shape, "Visible", Any(is_visible));
            set_property(shape, "Printable", Any(is_visible));
        };
    };
    operation.step.change_undoably(showing(Any(graphic), true), showing(Any(empty_graphic(context)), false));
    shape->setPosition({place.X, place.Y});
    shape->setSize({place.Width, place.Height});
    document.without_undo([&] { as<css::container::XNamed>(shape)->setName(operation.text("name")); });
    return {};
}

Json delete_picture(const Operation& operation) {
    const auto sheet = operation.sheet();
    const auto pictures = pictures_on(operation.document(), sheet);
    const auto& shape = pictures.at(operation.number("index", 0, static_cast<std::int32_t>(pictures.size()) - 1));
    operation.check_unprotected(sheet);
    operation.step.begin_change();
    operation.step.journal().note("picture deleted on " + sheet_name(operation.document(), sheet),
                                  describe_shape(shape).at("name"));
    draw_page(operation.document(), sheet)->remove(shape);
    return {};
}

Json read_pictures(const Operation& operation) {
    auto found = Json::array();
    for (const auto& shape : pictures_on(operation.document(), operation.sheet())) {
        found.push_back(describe_shape(shape));
    }
    return found;
}

} // namespace

Operations picture_operations() {
    return {{"add_picture", add_picture}, {"delete_picture", delete_picture}, {"pictures", read_pictures}};
}

} // namespace pyforcalc::script
