#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::codec {

// Why this isn't a self-contained SVG picture, if it isn't. The office would fetch whatever one refers to.
std::optional<std::string> svg_fault(std::string_view svg);

} // namespace pyforcalc::codec
