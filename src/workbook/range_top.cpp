#include "workbook/range_top.hpp"

#include "engine/reference_writer.hpp"
#include "office/strings.hpp"
#include "office/typed_range.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/container/XNameAccess.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XDatabaseRange.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

nlohmann::json top_rows(const Document& document, const Block& block) {
    // Enough for tidy=True to find a header under a title, and few enough to read at each key.
    constexpr std::int32_t most_cells = 2000;
    constexpr std::int32_t most_rows = 40;
    constexpr sal_Int32 longest_text = 200;
    auto top = used_part(document, block);
    top.columns = std::clamp(top.columns, 1, most_cells / 2);
    top.rows = std::clamp(top.rows, 1, std::min(most_rows, most_cells / top.columns));
    auto rows = nlohmann::json::array();
    for (const auto& row : as<css::sheet::XCellRangeData>(document.range(top))->getDataArray()) {
        auto& cells = rows.emplace_back(nlohmann::json::array());
        for (const auto& cell : row) {
            OUString text;
            if (double number = 0; cell >>= number) {
                cells.push_back(number);
            } else {
                cells.push_back((cell >>= text) && text.getLength() <= longest_text ? to_utf8(text) : "");
            }
        }
    }
    return rows;
}

} // namespace

nlohmann::json top_of_range(Workbook& workbook, std::int32_t sheet, std::u16string_view text) {
    const auto reference = resolve_xl_reference(text, engine::known_names(workbook.sheets(), sheet));
    if (!reference) {
        return {};
    }
    const auto& document = workbook.document();
    const auto address = address_in(reference->argument);
    const auto detail = detail_in(reference->argument);
    std::vector<std::string> role{"range"};
    std::optional<Block> block;
    if (is_whole_table(detail)) {
        const auto tables = as<css::container::XNameAccess>(document.model()->getPropertyValue("DatabaseRanges"));
        const auto table = as<css::sheet::XDatabaseRange>(tables->getByName(from_utf16(address)));
        const auto has = [&](const OUString& row) {
            return as<css::beans::XPropertySet>(table)->getPropertyValue(row).get<bool>() ? "1" : "0";
        };
        role = {"table", has("ContainsHeader"), has("TotalsRow")};
        block = block_of(table->getDataArea());
    } else if (block = workbook.sheets().block_in(sheet, address); !block) {
        return {};
    } else if (detail == whole_spill) {
        block = document.formula_at(block->first).value_or(Formula{.block = *block, .text = {}}).block;
    } else if (block->first == block->last() && detail != always_a_range) {
        role = {"cell"};
    }
    return {{"role", role}, {"tail", to_utf8(from_utf16(reference->tail))}, {"rows", top_rows(document, *block)}};
}

} // namespace pyforcalc::calc
