#pragma once

// What lies on a sheet besides its cells.

#include "chat/tools/tool.hpp"
#include "office/scoped.hpp"

#include <com/sun/star/awt/Rectangle.hpp>

namespace pyforcalc::chat {

// In 1/100 mm from the sheet's corner. On a right-to-left sheet too, X grows with the column.
calc::css::awt::Rectangle bounds_of_cells(const calc::Document& document, const calc::Block& block);

// The cells under each chart, picture and drawing.
std::vector<calc::Block> cells_under_shapes(const calc::Document& document, std::int32_t sheet);

// Loading a chart, to draw or read it, can mark its workbook as modified. The result takes that back at its end.
[[nodiscard]] calc::AtExit keep_unmodified(const calc::Document& document);

// It loads no chart.
struct ObjectCounts {
    std::size_t charts = 0;
    std::size_t pictures = 0;
    std::size_t pivot_tables = 0;

    static ObjectCounts of(const calc::Document& document, std::int32_t sheet);
};

// Each is a list for a reply.
Json charts_on(const calc::Document& document, std::int32_t sheet);
Json pictures_on(const calc::Document& document, std::int32_t sheet);
Json pivot_tables_on(const calc::Document& document, std::int32_t sheet);

} // namespace pyforcalc::chat
