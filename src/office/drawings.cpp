#include "office/drawings.hpp"

#include <com/sun/star/drawing/XDrawPagesSupplier.hpp>
#include <com/sun/star/table/XTableChartsSupplier.hpp>

namespace pyforcalc::calc {

Reference<css::drawing::XShapes> draw_page(const Document& document, std::int32_t sheet) {
    return as<css::drawing::XShapes>(
        as<css::drawing::XDrawPagesSupplier>(document.model())->getDrawPages()->getByIndex(sheet));
}

Reference<css::table::XTableCharts> table_charts(const Document& document, std::int32_t sheet) {
    return as<css::table::XTableChartsSupplier>(document.sheet(sheet))->getCharts();
}

} // namespace pyforcalc::calc
