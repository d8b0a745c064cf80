#pragma once

#include "codec/envelopes.hpp"
#include "office/pictures/label.hpp"

#include <com/sun/star/drawing/XShapes.hpp>

namespace pyforcalc::calc {

// The largest size of these proportions that has room.
css::awt::Size fitted_into(const css::awt::Size& room, const css::awt::Size& proportions);

// One of our pictures on a sheet's drawing layer.
class PictureShape {
public:
    // Of two that lay claim to one cell, the likelier comes first.
    static std::vector<PictureShape> on_sheet(const Document& document, std::int32_t sheet);
    // Empty until `show`.
    static PictureShape add(const Document& document, const Position& owner);

    [[nodiscard]] Reference<XInterface> identity() const { return as<XInterface>(shape_); }
    // The anchor cell, or the last known one if the user has anchored it to the page.
    [[nodiscard]] Position anchor() const;
    [[nodiscard]] bool is_hidden() const;

    // Takes the image's size too, unless the user has chosen another. If the label has no size, the shape is a frame
    // that the image is fitted into.
    void show(const Reference<XComponentContext>& context, const codec::Image& image);
    void move_to(const Document& document, const Position& cell);
    // Drops the image, and keeps the size and place for the next one.
    void hide(const Reference<XComponentContext>& context);
    // False if the Undo history may still need the shape.
    bool try_to_remove(const Document& document, bool has_formula);
    void save_label(const Document& document);

    PictureLabel label;

private:
    PictureShape(const Reference<css::drawing::XShape>& shape, const PictureLabel& first_label, bool is_grouped);
    static void collect(const Reference<css::drawing::XShapes>& shapes, std::int32_t sheet, bool is_group,
                        std::vector<PictureShape>& found);

    Reference<css::drawing::XShape> shape_;
    Reference<css::beans::XPropertySet> properties_;
    bool is_grouped_;
};

} // namespace pyforcalc::calc
