#include "office/cell_ranges.hpp"

#include "formula/lexer.hpp"
#include "office/strings.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/FormulaResult.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>

#include <algorithm>

namespace pyforcalc::calc {

OUString absolute_name_of(const Reference<XInterface>& cells) {
    return as<css::beans::XPropertySet>(cells)->getPropertyValue("AbsoluteName").get<OUString>();
}

bool spans_sheets(const Reference<XInterface>& cells) {
    if (Reference<css::table::XCell>(cells, css::uno::UNO_QUERY).is()) {
        return false;
    }
    const auto name = absolute_name_of(cells);
    const auto tokens = tokens_of(view_of(name));
    return !tokens.empty() && tokens.back().text.find(u'.') != std::u16string_view::npos;
}

std::u16string relative_name_of(const Reference<XInterface>& cells) {
    const auto absolute = absolute_name_of(cells);
    const auto name = view_of(absolute);
    // The sheet's name may hold a dollar sign of its own.
    const auto corners_start = name.rfind(u'.');
    std::u16string corners(name.substr(corners_start));
    std::erase(corners, u'$');
    return std::u16string(name.substr(1, corners_start - 1)) + corners;
}

namespace {

std::vector<Block> blocks_in(const Reference<css::sheet::XSheetCellRanges>& cells) {
    const auto addresses = cells->getRangeAddresses();
    std::vector<Block> areas(items(addresses).size());
    std::ranges::transform(items(addresses), areas.begin(), block_of);
    return areas;
}

} // namespace

std::vector<Block> areas_holding(const Reference<XInterface>& cells, sal_Int16 flags) {
    return blocks_in(as<css::sheet::XCellRangesQuery>(cells)->queryContentCells(flags));
}

std::vector<Block> error_areas(const Reference<XInterface>& cells) {
    return blocks_in(as<css::sheet::XCellRangesQuery>(cells)->queryFormulaCells(css::sheet::FormulaResult::ERROR));
}

std::vector<Block> formula_areas(const Reference<XInterface>& cells) {
    return areas_holding(cells, css::sheet::CellFlags::FORMULA);
}

std::vector<Block> filled_areas(const Reference<XInterface>& cells) {
    namespace flags = css::sheet::CellFlags;
    return areas_holding(cells, flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA);
}

std::int32_t number_format_of(const Reference<css::table::XCell>& cell) {
    return as<css::beans::XPropertySet>(cell)->getPropertyValue("NumberFormat").get<sal_Int32>();
}

void for_each_number_format(
    const Reference<css::table::XCellRange>& range,
    const std::function<void(std::int32_t key, std::span<const css::table::CellRangeAddress> areas)>& visit) {
    const auto origin = block_of_cells(range).first;
    const auto groups = as<css::sheet::XUniqueCellFormatRangesSupplier>(range)->getUniqueCellFormatRanges();
    for (sal_Int32 index = 0, count = groups->getCount(); index < count; ++index) {
        const auto areas = as<css::sheet::XSheetCellRanges>(groups->getByIndex(index))->getRangeAddresses();
        // Asking the whole group would merge the attributes of all its areas.
        const auto sample =
            range->getCellByPosition(areas[0].StartColumn - origin.column, areas[0].StartRow - origin.row);
        visit(number_format_of(sample), items(areas));
    }
}

} // namespace pyforcalc::calc
