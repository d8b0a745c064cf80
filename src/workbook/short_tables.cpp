#include "workbook/short_tables.hpp"

#include "formula/formula_text.hpp"
#include "formula/python_cell.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

Reference<css::container::XNameAccess> database_ranges_of(const Document& document) {
    return as<css::container::XNameAccess>(document.model()->getPropertyValue("DatabaseRanges"));
}

// A row with a formula where the table has plain values is someone's total, or another table.
bool has_data_below(const Document& document, const Block& table) {
    Block below{.first = table.first, .rows = 1, .columns = table.columns};
    below.first.row += table.rows;
    if (passes_edge(document, below) || !first_filled(document, {below})) {
        return false;
    }
    return std::ranges::all_of(document.formulas_in(below), [&](const Formula& formula) {
        auto above = formula.block.first;
        above.row = table.last().row;
        return !formula.is_array && document.formula_at(above).has_value();
    });
}

bool reads_table(const Formula& formula, const OUString& name) {
    const auto detail = as_string(whole_table(view_of(name)));
    return std::ranges::any_of(tokens_of(formula.text),
                               [&](const Token& token) { return is_same_name(token.text, detail); });
}

} // namespace

std::string ShortTable::describe() const {
    return "Row " + std::to_string(block.last().row + 2) + " is just below the table " + to_utf8(name) +
           ", but not in it";
}

std::vector<ShortTable> short_tables(const Document& document) {
    const auto tables = database_ranges_of(document);
    const auto names = tables->getElementNames();
    std::vector<ShortTable> found;
    for (const auto& name : items(names)) {
        const auto table = as<css::sheet::XDatabaseRange>(tables->getByName(name));
        const auto block = block_of(table->getDataArea());
        if (!as<css::beans::XPropertySet>(table)->getPropertyValue("TotalsRow").get<bool>() && block.first.sheet >= 0 &&
            block.first.sheet < document.sheet_count() && has_data_below(document, block)) {
            found.push_back({.name = name, .block = block});
        }
    }
    return found;
}

std::vector<ShortReading> readings_of(const Document& document, const std::vector<ShortTable>& tables) {
    std::vector<ShortReading> readings;
    for (const auto& formula : tables.empty() ? std::vector<Formula>() : document.python_formulas()) {
        for (const auto& table : tables) {
            if (reads_table(formula, table.name)) {
                readings.push_back({.table = table, .cell = formula.block.first});
            }
        }
    }
    return readings;
}

void extend(const Document& document, const ShortTable& table) {
    auto block = table.block;
    while (has_data_below(document, block)) {
        ++block.rows;
    }
    const auto range = as<css::sheet::XDatabaseRange>(database_ranges_of(document)->getByName(table.name));
    auto area = range->getDataArea();
    area.EndRow = block.last().row;
    range->setDataArea(area);
}

} // namespace pyforcalc::calc
