#include "script/left_behind.hpp"

#include "office/sheets/obstacles.hpp"
#include "script/operations.hpp"
#include "script/summaries.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>

namespace pyforcalc::script {
namespace {

using BlocksByName = std::map<OUString, Block>;

BlocksByName rows_under_tables(const Document& document) {
    BlocksByName rows;
    const auto tables = as<css::container::XNameAccess>(property_of(document.model(), "DatabaseRanges"));
    const auto names = tables->getElementNames();
    for (const auto& name : items(names)) {
        auto row = block_of(as<css::sheet::XDatabaseRange>(tables->getByName(name))->getDataArea());
        row.first.row += std::exchange(row.rows, 1);
        rows[name] = row;
    }
    return rows;
}

} // namespace

void LeftBehind::note_change(const Document& document, const Block& block) {
    for (auto [name, sheet, source] : pivot_sources(document)) {
        ++source.rows; // a row that is added is left out too
        if (source.meets(block)) {
            pivot_tables_.insert(name);
        }
    }
    for (const auto& [name, row] : rows_under_tables(document)) {
        if (row.meets(block)) {
            tables_.insert(name);
        }
    }
}

std::vector<std::string> LeftBehind::notes(const Document& document) const {
    std::vector<std::string> found;
    for (const auto& [name, sheet, source] : pivot_sources(document)) {
        if (pivot_tables_.contains(name)) {
            found.push_back("The pivot table " + to_utf8(name) + " doesn't follow the change to " +
                            document.name_of(source) + ". Delete it and add it again, or refresh it in Calc.");
        }
    }
    for (const auto& [name, row] : rows_under_tables(document)) {
        if (tables_.contains(name) && !passes_edge(document, row) && first_filled(document, {row})) {
            found.push_back("The table " + to_utf8(name) + " ends above " + document.name_of(row) +
                            ", so formulas that name it leave that out. To take it in, use sheet.tables[name].resize.");
        }
    }
    return found;
}

} // namespace pyforcalc::script
