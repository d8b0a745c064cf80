#pragma once

#include "calc/uno.hpp"
#include "codec/envelopes.hpp"
#include "kernel/settings.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/table/XCellRange.hpp>

namespace pyforcalc::calc {

// A range with its address, types and errors. One that runs to the sheet's edge is cut to its used cells. Reading
// computes cells that are out of date, which may call the add-in again. Throws kernel::Refusal.
codec::CalcRange read_typed_range(const Reference<XComponentContext>& context,
                                  const Reference<css::beans::XPropertySet>& document,
                                  const Reference<css::table::XCellRange>& range, const kernel::Limits& limits);

} // namespace pyforcalc::calc
