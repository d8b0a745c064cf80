#pragma once

#include "codec/cell.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>
#include <com/sun/star/table/XCellRange.hpp>
#include <com/sun/star/util/XNumberFormats.hpp>

#include <map>
#include <vector>

namespace pyforcalc::calc {

// Tells from number formats whether numbers are dates, times, durations or logicals.
class NumberTypes {
public:
    NumberTypes(const Reference<XComponentContext>& context, const Reference<css::beans::XPropertySet>& document);

    // A type for each cell in row order, or none if all are plain. A formula gets the format of its result when it is
    // computed, so read the values first.
    std::vector<codec::CellType> of_cells(const Reference<css::table::XCellRange>& range);
    codec::CellType of_format(std::int32_t key);

private:
    Reference<XComponentContext> context_;
    Reference<css::beans::XPropertySet> document_;
    std::map<std::int32_t, codec::CellType> known_{{0, codec::CellType::number}};
};

} // namespace pyforcalc::calc
