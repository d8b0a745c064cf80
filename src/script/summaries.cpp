#include "script/summaries.hpp"

#include <com/sun/star/sheet/XDataPilotDescriptor.hpp>
#include <com/sun/star/sheet/XDataPilotTablesSupplier.hpp>

namespace pyforcalc::script {

using namespace calc;

Reference<css::sheet::XDataPilotTables> pivots_on(const Document& document, std::int32_t sheet) {
    return as<css::sheet::XDataPilotTablesSupplier>(document.sheet(sheet))->getDataPilotTables();
}

std::vector<PivotSource> pivot_sources(const Document& document) {
    std::vector<PivotSource> found;
    for (std::int32_t sheet = 0, count = document.sheet_count(); sheet < count; ++sheet) {
        const auto tables = pivots_on(document, sheet);
        const auto names = tables->getElementNames();
        for (const auto& name : items(names)) {
            const auto source = as<css::sheet::XDataPilotDescriptor>(tables->getByName(name))->getSourceRange();
            found.push_back({.name = name, .sheet = sheet, .source = block_of(source)});
        }
    }
    return found;
}

} // namespace pyforcalc::script
