#pragma once

#include "codec/envelopes.hpp"
#include "office/document.hpp"

#include <com/sun/star/sheet/XCellAddressable.hpp>

#include <map>

namespace pyforcalc::calc {

// The pictures that formulas have put on a document's sheets. Each one's name says whose it is.
// `formulas` are all that call our functions.

// Each shape's owner at the last update, as a cell that Calc moves with every edit. It settles what a name leaves open.
using PictureTrail = std::map<Reference<XInterface>, Reference<css::sheet::XCellAddressable>>;

// The Python formulas that own a picture.
std::vector<Position> picture_owners(const Document& document, const std::vector<Formula>& formulas,
                                     const PictureTrail& trail);

// Gives each cell of `images` its picture, or with a null image takes it away, and leaves at most one to a cell.
// A replaced picture keeps the size and place that the user gave it.
// Call it under a QuietEdit after any edit, even with no images: it also takes away each picture whose formula has
// gone.
void update_pictures(const Reference<XComponentContext>& context, const Document& document,
                     const std::vector<Formula>& formulas, const std::map<Position, const codec::Image*>& images,
                     PictureTrail& trail);

} // namespace pyforcalc::calc
