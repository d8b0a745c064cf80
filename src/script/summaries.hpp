#pragma once

#include "office/document.hpp"

#include <com/sun/star/sheet/XDataPilotTables.hpp>

// Finds a workbook's pivot tables.
namespace pyforcalc::script {

calc::Reference<calc::css::sheet::XDataPilotTables> pivots_on(const calc::Document& document, std::int32_t sheet);

struct PivotSource {
    calc::OUString name;
    std::int32_t sheet; // of the pivot table itself
    calc::Block source;
};
std::vector<PivotSource> pivot_sources(const calc::Document& document);

} // namespace pyforcalc::script
