#pragma once

#include "codec/envelopes.hpp"
#include "kernel/settings.hpp"
#include "office/document.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/sheet/XSpreadsheet.hpp>
#include <com/sun/star/table/CellRangeAddress.hpp>
#include <com/sun/star/table/XCellRange.hpp>

namespace pyforcalc::calc {

// A formula that reads a circular reference may be reading itself. To any other reader it is one more error.
enum class Circularity : std::uint8_t { refused, is_an_error };

// The block, cut to its used cells on each side that runs to the sheet's edge.
Block used_part(const Document& document, const Block& block);

// A range with its address, types and errors. One that runs to the sheet's edge is cut to its used cells. Reading
// computes cells that are out of date, which may call the add-in again. Throws kernel::Refusal.
codec::CalcRange read_typed_range(const Reference<XComponentContext>& context,
                                  const Reference<css::beans::XPropertySet>& document,
                                  const Reference<css::table::XCellRange>& range, const kernel::Limits& limits,
                                  Circularity circularity = Circularity::refused);
// The same for one cell, at a fraction of the cost.
codec::Grid read_typed_cell(const Reference<XComponentContext>& context, const Document& document,
                            const Reference<css::table::XCell>& cell);

} // namespace pyforcalc::calc
