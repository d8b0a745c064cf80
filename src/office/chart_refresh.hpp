#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

// In a read-only document, such as one that the command has opened, a chart never learns that it has changed, and keeps
// its old picture. There, all must be drawn again.
enum class Redraw : std::uint8_t { changed, all };

// Has each chart read its cells again.
void refresh_charts(const Document& document, Redraw redraw);

} // namespace pyforcalc::calc
