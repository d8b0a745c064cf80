#pragma once

#include "script/operations.hpp"

#include <com/sun/star/awt/Rectangle.hpp>
#include <com/sun/star/drawing/XShapes.hpp>

// What pictures and charts share.
namespace pyforcalc::script {

// Those of a service such as com.sun.star.drawing.OLE2Shape.
std::vector<Reference<css::drawing::XShape>> shapes_on(const Document& document, std::int32_t sheet,
                                                       const OUString& service);
// From `rectangle`: left, top, width and height.
css::awt::Rectangle rectangle_of(const Operation& operation);
// Its `name` and `rectangle`.
Json describe_shape(const Reference<css::drawing::XShape>& shape);

} // namespace pyforcalc::script
