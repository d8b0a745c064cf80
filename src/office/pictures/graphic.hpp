#pragma once

#include "office/uno.hpp"

#include <com/sun/star/graphic/XGraphic.hpp>

#include <string_view>

namespace pyforcalc::calc {

// From the bytes of an image file. Null if the office can't read them.
Reference<css::graphic::XGraphic> graphic_from(const Reference<XComponentContext>& context, std::string_view bytes);
// For a shape that is hidden.
Reference<css::graphic::XGraphic> empty_graphic(const Reference<XComponentContext>& context);

} // namespace pyforcalc::calc
