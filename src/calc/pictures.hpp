#pragma once

#include "calc/document.hpp"
#include "codec/envelopes.hpp"

#include <map>

namespace pyforcalc::calc {

// The pictures that formulas have put on a document's sheets. The sheets are the only record of them.
// Call these under a QuietEdit.

// The Python formulas that own a picture.
std::vector<Position> picture_owners(const Document& document);

// Gives each cell of `images` its picture, or with a null image takes it away, and leaves at most one to a cell.
// A replaced picture keeps the size and place that the user gave it.
// Call it after any edit, even with no images: it also takes away each picture whose formula has gone.
void update_pictures(const Reference<XComponentContext>& context, const Document& document,
                     const std::map<Position, const codec::Image*>& images);

} // namespace pyforcalc::calc
