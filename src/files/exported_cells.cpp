#include "files/exported_cells.hpp"

#include "files/csv_field.hpp"
#include "kernel/handle_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/text/XTextRange.hpp>
#include <com/sun/star/util/Date.hpp>
#include <com/sun/star/util/NumberFormat.hpp>
#include <com/sun/star/util/XNumberFormatsSupplier.hpp>

namespace pyforcalc::calc {
namespace {

constexpr std::int32_t csv_cells_at_once = 100'000;

CsvNumberKind csv_kind_of_format(const Document& document, std::int32_t key) {
    namespace type = css::util::NumberFormat;
    const auto format = as<css::util::XNumberFormatsSupplier>(document.model())->getNumberFormats()->getByKey(key);
    const auto bits = format->getPropertyValue("Type").get<sal_Int16>();
    if ((bits & type::DATE) != 0) {
        return (bits & type::TIME) != 0 ? CsvNumberKind::date_time : CsvNumberKind::date;
    }
    if ((bits & type::TIME) != 0) {
        return CsvNumberKind::time;
    }
    return (bits & type::LOGICAL) != 0 ? CsvNumberKind::logical : CsvNumberKind::plain;
}

// One for each cell of a block, by row.
std::vector<CsvNumberKind> csv_kinds(const Document& document, const Block& block) {
    std::vector<CsvNumberKind> kinds(static_cast<std::size_t>(block.rows) * block.columns);
    for (const auto& [part, key] : document.number_formats(block)) {
        const auto kind = csv_kind_of_format(document, key);
        for (auto row = part.first.row; row < part.first.row + part.rows; ++row) {
            const auto start = static_cast<std::size_t>(row - block.first.row) * block.columns + part.first.column -
                               block.first.column;
            std::ranges::fill(std::span(kinds).subspan(start, part.columns), kind);
        }
    }
    return kinds;
}

std::chrono::sys_days csv_null_date(const Document& document) {
    const auto date = document.model()->getPropertyValue("NullDate").get<css::util::Date>();
    return std::chrono::year(date.Year) / date.Month / date.Day;
}

// A handle's id is invisible, differs in each run, and means nothing outside the open workbook.
OUString without_handle_id(const OUString& text) {
    return kernel::handle_id_in(view_of(text)) ? from_utf16(kernel::handle_label_in(view_of(text))) : text;
}

ExportedCell exported_number(double number, CsvNumberKind kind, std::chrono::sys_days null_date) {
    auto text = csv_number(number, kind, null_date);
    if (kind == CsvNumberKind::plain || text == csv_number(number, CsvNumberKind::plain, null_date)) {
        return {ExportedCell::Type::number, std::move(text)};
    }
    return {kind == CsvNumberKind::logical ? ExportedCell::Type::logical : ExportedCell::Type::time, std::move(text)};
}

void export_band(const Document& document, const Block& block,
                 const std::function<void(const std::vector<ExportedCell>&)>& visit) {
    const auto rows = as<css::sheet::XCellRangeData>(document.range(block))->getDataArray();
    const auto kinds = csv_kinds(document, block);
    const auto null_date = csv_null_date(document);
    std::size_t index = 0;
    Position position = block.first;
    for (const auto& row : items(rows)) {
        std::vector<ExportedCell> cells;
        position.column = block.first.column;
        for (const Any& cell : items(row)) {
            if (double number = 0; cell >>= number) {
                cells.push_back(exported_number(number, kinds.at(index), null_date));
            } else if (OUString text; cell >>= text) {
                cells.push_back({ExportedCell::Type::text, to_utf8(without_handle_id(text))});
            } else {
                // By the name that the cell shows.
                cells.push_back({ExportedCell::Type::error,
                                 to_utf8(as<css::text::XTextRange>(document.cell(position))->getString())});
            }
            ++position.column;
            ++index;
        }
        visit(cells);
        ++position.row;
    }
}

} // namespace

Block filled_from_top_left(const Document& document, std::int32_t sheet) {
    namespace flags = css::sheet::CellFlags;
    const auto filled = as<css::sheet::XCellRangesQuery>(document.sheet(sheet))
                            ->queryContentCells(flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA)
                            ->getRangeAddresses();
    Block block{.first = {.sheet = sheet}, .rows = 0, .columns = 1};
    for (const auto& range : items(filled)) {
        block.rows = std::max(block.rows, range.EndRow + 1);
        block.columns = std::max(block.columns, range.EndColumn + 1);
    }
    return block;
}

Block without_empty_edges(const Document& document, Block block) {
    const auto edge = document.whole_sheet(block.first.sheet).last();
    const auto filled = filled_from_top_left(document, block.first.sheet);
    if (block.last().row == edge.row) {
        block.rows = std::max(0, filled.rows - block.first.row);
    }
    if (block.last().column == edge.column) {
        block.columns = std::max(1, filled.columns - block.first.column);
    }
    return block;
}

void for_each_exported_row(const Document& document, const Block& block,
                           const std::function<void(const std::vector<ExportedCell>&)>& visit) {
    const std::int32_t rows_at_once = std::max(1, csv_cells_at_once / block.columns);
    const auto end = block.first.row + block.rows;
    for (Block band = block; band.first.row < end; band.first.row += rows_at_once) {
        band.rows = std::min(rows_at_once, end - band.first.row);
        export_band(document, band, visit);
    }
}

} // namespace pyforcalc::calc
