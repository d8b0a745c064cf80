#pragma once

// What lies on a sheet besides its cells.

#include "office/document.hpp"

#include <com/sun/star/drawing/XShapes.hpp>
#include <com/sun/star/table/XTableCharts.hpp>

namespace pyforcalc::calc {

Reference<css::drawing::XShapes> draw_page(const Document& document, std::int32_t sheet);
Reference<css::table::XTableCharts> table_charts(const Document& document, std::int32_t sheet);

} // namespace pyforcalc::calc
