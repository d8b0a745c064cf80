#include "office/typed_range.hpp"

#include "codec/grid_builder.hpp"
#include "engine/error_codes.hpp"
#include "office/cell_ranges.hpp"
#include "office/number_types.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/sheet/XSpreadsheet.hpp>
#include <com/sun/star/sheet/XUsedAreaCursor.hpp>

namespace pyforcalc::calc {
namespace {

using RangeArea = css::table::CellRangeAddress;
using RangeSheet = Reference<css::sheet::XSpreadsheet>;

// Calc hands cells over at three times the size that we keep them in.
constexpr std::int32_t cells_in_a_read = 65'536;

struct RangeAxis {
    sal_Int32 RangeArea::* start;
    sal_Int32 RangeArea::* end;
};

template <typename Cells>
RangeArea range_area_of(const Cells& cells) {
    return as<css::sheet::XCellRangeAddressable>(cells)->getRangeAddress();
}

Reference<css::table::XCellRange> cells_of_area(const RangeSheet& sheet, const RangeArea& area) {
    return sheet->getCellRangeByPosition(area.StartColumn, area.StartRow, area.EndColumn, area.EndRow);
}

// A query costs next to nothing where cells are empty, but more than reading where they aren't. So this looks at
// narrow strips, backwards from the end of the whole sheet's used area.
void cut_to_used_cells(const RangeSheet& sheet, RangeArea& area, RangeAxis axis) {
    namespace flags = css::sheet::CellFlags;
    const auto cursor = sheet->createCursor();
    as<css::sheet::XUsedAreaCursor>(cursor)->gotoEndOfUsedArea(0);
    const auto first = area.*axis.start;
    auto strip = area;
    strip.*axis.start = std::max(first, range_area_of(cursor).*axis.end);
    area.*axis.end = first;
    while (strip.*axis.end > first) {
        const auto used = as<css::sheet::XCellRangesQuery>(cells_of_area(sheet, strip))
                              ->queryContentCells(flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA)
                              ->getRangeAddresses();
        for (const auto& found : items(used)) {
            area.*axis.end = std::max(area.*axis.end, found.*axis.end);
        }
        if (used.hasElements()) {
            return;
        }
        strip.*axis.end = strip.*axis.start - 1;
        strip.*axis.start = std::max(first, strip.*axis.end - (strip.*axis.end - first) / 8 - 16);
    }
}

codec::Cell typed_number(double number, codec::CellType type) {
    // A count that inherited a logical format would lose its value.
    const bool is_no_logical = type == codec::CellType::logical && number != 0 && number != 1;
    return codec::Cell::of_number(number, is_no_logical ? codec::CellType::number : type);
}

codec::Cell error_cell_at(const Reference<css::table::XCellRange>& range, sal_Int32 column, sal_Int32 row,
                          Circularity circularity) {
    const auto cell = range->getCellByPosition(column, row);
    const auto code = cell->getError();
    // The formula's own cell reads so while it runs, and Calc would then accept whatever it gives.
    if (code == engine::circular_reference_error && circularity == Circularity::refused) {
        throw kernel::Refusal(
            "A range that it reads holds a circular reference (Err:522), perhaps this formula itself");
    }
    return codec::Cell::of_error(engine::error_of_calc_code(code));
}

void add_typed_cells(codec::GridBuilder& builder, const Reference<css::table::XCellRange>& range,
                     NumberTypes& number_types, Circularity circularity) {
    const AnyRows rows = as<css::sheet::XCellRangeData>(range)->getDataArray();
    const auto types = number_types.of_cells(range);
    std::size_t index = 0;
    for (sal_Int32 row = 0; row < rows.getLength(); ++row) {
        for (sal_Int32 column = 0; column < rows[row].getLength(); ++column, ++index) {
            const Any& value = rows[row][column];
            if (value.getValueTypeClass() == css::uno::TypeClass_DOUBLE) {
                const double number = *static_cast<const double*>(value.getValue());
                if (types.empty() || types[index] == codec::CellType::number) {
                    builder.add_number(number);
                } else {
                    builder.add(typed_number(number, types[index]));
                }
            } else if (value.getValueTypeClass() == css::uno::TypeClass_STRING) {
                const auto text = view_of(*static_cast<const OUString*>(value.getValue()));
                builder.add(text.empty() ? codec::Cell{} : codec::Cell::of_text(text));
            } else {
                builder.add(error_cell_at(range, column, row, circularity));
            }
        }
    }
}

RangeArea area_to_read(const RangeSheet& sheet, RangeArea area) {
    const auto edges = range_area_of(sheet);
    for (const auto axis : {RangeAxis{.start = &RangeArea::StartRow, .end = &RangeArea::EndRow},
                            RangeAxis{.start = &RangeArea::StartColumn, .end = &RangeArea::EndColumn}}) {
        if (area.*axis.end == edges.*axis.end) {
            cut_to_used_cells(sheet, area, axis);
        }
    }
    return area;
}

} // namespace

Block used_part(const Document& document, const Block& block) {
    return block_of(area_to_read(document.sheet(block.first.sheet), range_area_of(document.range(block))));
}

codec::Grid read_typed_cell(const Reference<XComponentContext>& context, const Document& document,
                            const Reference<css::table::XCell>& cell) {
    const auto range = as<css::table::XCellRange>(cell);
    const auto value = cell->getType() == css::table::CellContentType_VALUE
                           ? Any(cell->getValue())
                           : as<css::sheet::XCellRangeData>(cell)->getDataArray()[0][0];
    if (double number = 0; value >>= number) {
        const auto type = NumberTypes(context, document.model()).of_format(number_format_of(cell));
        return codec::Grid::of_one(typed_number(number, type));
    }
    if (OUString text; value >>= text) {
        return codec::Grid::of_one(text.isEmpty() ? codec::Cell{} : codec::Cell::of_text(view_of(text)));
    }
    return codec::Grid::of_one(error_cell_at(range, 0, 0, Circularity::refused));
}

codec::CalcRange read_typed_range(const Reference<XComponentContext>& context,
                                  const Reference<css::beans::XPropertySet>& document,
                                  const Reference<css::table::XCellRange>& range, const kernel::Limits& limits,
                                  Circularity circularity) {
    if (!document.is() || !range.is()) {
        throw kernel::Refusal("PY.RANGE takes a reference to cells of its own workbook");
    }
    const auto sheet = as<css::sheet::XSheetCellRange>(range)->getSpreadsheet();
    auto area = range_area_of(range);
    if (spans_sheets(range)) {
        throw kernel::Refusal("PY.RANGE takes a range on one sheet");
    }
    area = area_to_read(sheet, area);
    const auto columns = area.EndColumn - area.StartColumn + 1;
    const codec::Shape shape{.rows = static_cast<std::uint32_t>(area.EndRow - area.StartRow + 1),
                             .columns = static_cast<std::uint32_t>(columns)};
    kernel::check_cells_in(shape.cells(), limits);

    codec::GridBuilder builder(shape);
    NumberTypes number_types(context, document);
    for (auto part = area; part.StartRow <= area.EndRow; part.StartRow = part.EndRow + 1) {
        part.EndRow = std::min(area.EndRow, part.StartRow + cells_in_a_read / columns);
        add_typed_cells(builder, cells_of_area(sheet, part), number_types, circularity);
    }
    return {.address = relative_name_of(cells_of_area(sheet, area)), .grid = std::move(builder).finish()};
}

} // namespace pyforcalc::calc
