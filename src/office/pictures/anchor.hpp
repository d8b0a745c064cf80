#pragma once

#include "office/document.hpp"

#include <com/sun/star/drawing/XShape.hpp>

namespace pyforcalc::calc {

// Anchors a shape that lies on the cell. That happens later if the document has no view yet, or if the user is in the
// middle of something on another sheet.
void anchor_to_cell(const Document& document, const Reference<css::drawing::XShape>& shape, const Position& cell);

} // namespace pyforcalc::calc
