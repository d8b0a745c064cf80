#pragma once

#include "office/document.hpp"

#include <com/sun/star/drawing/XShape.hpp>

namespace pyforcalc::calc {

// Anchors a shape that lies on the cell. In a document that has no view yet, that happens once it has one.
void anchor_to_cell(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell);

} // namespace pyforcalc::calc
