#include "files/csv.hpp"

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

#include <cerrno>
#include <fstream>
#include <system_error>

namespace pyforcalc::calc {
namespace {

constexpr std::int32_t csv_cells_at_once = 100'000;

// From A1 to the last row and column that hold something.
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

// One for each cell of a block that starts in column A, by row.
std::vector<CsvNumberKind> csv_kinds(const Document& document, const Block& block) {
    std::vector<CsvNumberKind> kinds(static_cast<std::size_t>(block.rows) * block.columns);
    for (const auto& [part, key] : document.number_formats(block)) {
        const auto kind = csv_kind_of_format(document, key);
        for (auto row = part.first.row; row < part.first.row + part.rows; ++row) {
            const auto start = static_cast<std::size_t>(row - block.first.row) * block.columns + part.first.column;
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

void write_csv_rows(const Document& document, const Block& block, std::ostream& stream) {
    const auto rows = as<css::sheet::XCellRangeData>(document.range(block))->getDataArray();
    const auto kinds = csv_kinds(document, block);
    const auto null_date = csv_null_date(document);
    std::size_t index = 0;
    Position position = block.first;
    for (const auto& row : items(rows)) {
        std::string line;
        position.column = 0;
        for (const Any& cell : items(row)) {
            line += position.column > 0 ? "," : "";
            if (double number = 0; cell >>= number) {
                line += csv_number(number, kinds.at(index), null_date);
            } else if (OUString text; cell >>= text) {
                line += csv_text(to_utf8(without_handle_id(text)));
            } else {
                // An error, by the name that the cell shows.
                line += csv_text(to_utf8(as<css::text::XTextRange>(document.cell(position))->getString()));
            }
            ++position.column;
            ++index;
        }
        // Readers skip an empty line, which would move the rows below it.
        stream << (line.empty() ? "\"\"" : line) << '\n';
        ++position.row;
    }
}

} // namespace

void write_csv(const Document& document, std::int32_t sheet, const std::filesystem::path& file) {
    const Block filled = filled_from_top_left(document, sheet);
    const std::int32_t rows_at_once = std::max(1, csv_cells_at_once / filled.columns);
    std::ofstream stream(file, std::ios::binary);
    for (Block part = filled; stream && part.first.row < filled.rows; part.first.row += rows_at_once) {
        part.rows = std::min(rows_at_once, filled.rows - part.first.row);
        write_csv_rows(document, part, stream);
    }
    stream.close();
    if (!stream) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
}

} // namespace pyforcalc::calc
