#include "workbook/short_tables.hpp"

#include "codec/ascii.hpp"
#include "formula/formula_text.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>
#include <com/sun/star/sheet/XFormulaQuery.hpp>

#include <algorithm>
#include <array>

namespace pyforcalc::calc {
namespace {

Reference<css::container::XNameAccess> database_ranges_of(const Document& document) {
    return as<css::container::XNameAccess>(document.model()->getPropertyValue("DatabaseRanges"));
}

bool is_summary_label(const Reference<css::table::XCell>& cell) {
    constexpr auto starts = std::to_array<std::u16string_view>(
        {u"total", u"grand total", u"subtotal", u"sum", u"summe", u"gesamt", u"source:", u"note:", u"*"});
    const auto text = cell->getFormula().trim();
    return std::ranges::any_of(starts, [&](std::u16string_view start) {
        const auto view = view_of(text);
        return starts_with_name(view, start) &&
               (view.size() == start.size() || !codec::is_ascii_letter(view[start.size()]));
    });
}

// A running total reads the row before it too, but only a sum of the column reads the two last rows of its own.
bool sums_up(const Document& document, const Formula& formula, const Block& table) {
    const Block last_rows{.first = {.sheet = table.first.sheet,
                                    .row = std::max(table.first.row, table.last().row - 1),
                                    .column = formula.block.first.column},
                          .rows = std::min(table.rows, 2)};
    const auto inputs =
        as<css::sheet::XFormulaQuery>(document.cell(formula.block.first))->queryPrecedents(0)->getRangeAddresses();
    return std::ranges::any_of(items(inputs), [&](const css::table::CellRangeAddress& input) {
        return block_of(input).covers(last_rows) && (table.rows > 2 || block_of(input).rows > 1);
    });
}

bool has_data_below(const Document& document, const Block& table, const std::vector<ShortTable>& all) {
    Block below{.first = table.first, .rows = 1, .columns = table.columns};
    below.first.row += table.rows;
    const auto first = passes_edge(document, below) ? std::nullopt : first_filled(document, {below});
    return first && !is_summary_label(document.cell(*first)) &&
           std::ranges::none_of(all, [&](const ShortTable& other) { return other.block.meets(below); }) &&
           std::ranges::none_of(document.formulas_in(below), [&](const Formula& formula) {
               return formula.is_array || sums_up(document, formula, table);
           });
}

std::vector<ShortTable> all_tables(const Document& document) {
    const auto tables = database_ranges_of(document);
    const auto names = tables->getElementNames();
    std::vector<ShortTable> found;
    for (const auto& name : items(names)) {
        const auto block = block_of(as<css::sheet::XDatabaseRange>(tables->getByName(name))->getDataArea());
        if (block.first.sheet >= 0 && block.first.sheet < document.sheet_count()) {
            found.push_back({.name = name, .block = block});
        }
    }
    return found;
}

bool reads_table(const Formula& formula, const OUString& name) {
    return std::ranges::any_of(tokens_of(formula.text), [&](const Token& token) {
        return token.kind == TokenKind::name && is_same_name(token.text, view_of(name));
    });
}

} // namespace

std::string ShortTable::describe() const {
    return "Row " + std::to_string(block.last().row + 2) + " is just below the table " + to_utf8(name) +
           ", but not in it";
}

std::vector<ShortTable> short_tables(const Document& document) {
    const auto all = all_tables(document);
    std::vector<ShortTable> found;
    std::ranges::copy_if(all, std::back_inserter(found), [&](const ShortTable& table) {
        const auto range = as<css::beans::XPropertySet>(database_ranges_of(document)->getByName(table.name));
        return !range->getPropertyValue("TotalsRow").get<bool>() && has_data_below(document, table.block, all);
    });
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

Block extend(const Document& document, const ShortTable& table) {
    auto block = table.block;
    for (const auto all = all_tables(document); has_data_below(document, block, all);) {
        ++block.rows;
    }
    const auto range = as<css::sheet::XDatabaseRange>(database_ranges_of(document)->getByName(table.name));
    auto area = range->getDataArea();
    area.EndRow = block.last().row;
    range->setDataArea(area);
    return block;
}

} // namespace pyforcalc::calc
