#include "office/sheets/obstacles.hpp"

#include <com/sun/star/container/XIndexAccess.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>
#include <com/sun/star/sheet/XSheetCellCursor.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>
#include <com/sun/star/sheet/XSheetCellRanges.hpp>
#include <com/sun/star/sheet/XUniqueCellFormatRangesSupplier.hpp>
#include <com/sun/star/util/CellProtection.hpp>
#include <com/sun/star/util/XMergeable.hpp>
#include <com/sun/star/util/XProtectable.hpp>

namespace pyforcalc::calc {
namespace {

void keep_earliest(std::optional<Position>& earliest, const Reference<css::sheet::XSheetCellRanges>& cells,
                   const Block& block) {
    const auto addresses = cells->getRangeAddresses();
    for (const auto& address : items(addresses)) {
        // Asked about columns past the last one in use, Calc answers with cells of that last one.
        if (const auto first = block_of(address).first; block.contains(first)) {
            earliest = std::min(first, earliest.value_or(first));
        }
    }
}

bool touches_merged_cells(const Document& document, const Block& block) {
    const auto cells = document.range(block);
    const auto cursor = document.sheet(block.first.sheet)->createCursorByRange(as<css::sheet::XSheetCellRange>(cells));
    cursor->collapseToMergedArea();
    return as<css::util::XMergeable>(cells)->getIsMerged() != 0 || block_of_cells(cursor) != block;
}

} // namespace

std::optional<Position> first_filled(const Document& document, const std::vector<Block>& blocks) {
    namespace flags = css::sheet::CellFlags;
    std::optional<Position> found;
    for (const auto& block : blocks) {
        keep_earliest(found,
                      as<css::sheet::XCellRangesQuery>(document.range(block))
                          ->queryContentCells(flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA),
                      block);
    }
    return found;
}

std::optional<Position> first_protected(const Document& document, const Block& block) {
    std::optional<Position> found;
    if (as<css::util::XProtectable>(document.sheet(block.first.sheet))->isProtected() == 0) {
        return found;
    }
    const auto groups =
        as<css::sheet::XUniqueCellFormatRangesSupplier>(document.range(block))->getUniqueCellFormatRanges();
    for (sal_Int32 index = 0, count = groups->getCount(); index < count; ++index) {
        const auto group = as<css::beans::XPropertySet>(groups->getByIndex(index));
        if (group->getPropertyValue("CellProtection").get<css::util::CellProtection>().IsLocked != 0) {
            keep_earliest(found, as<css::sheet::XSheetCellRanges>(group), block);
        }
    }
    return found;
}

std::optional<Position> first_merged(const Document& document, Block block) {
    if (!touches_merged_cells(document, block)) {
        return std::nullopt;
    }
    while (block.rows > 1 || block.columns > 1) {
        auto half = block;
        (block.rows > 1 ? half.rows : half.columns) /= 2;
        block = touches_merged_cells(document, half) ? half : block.beyond(half).front();
    }
    return block.first;
}

bool passes_edge(const Document& document, const Block& block) {
    const auto sheet = document.whole_sheet(block.first.sheet);
    return block.rows > sheet.rows - block.first.row || block.columns > sheet.columns - block.first.column;
}

std::optional<std::string> find_obstacle(const Document& document, const Block& present, const Block& wanted) {
    if (passes_edge(document, wanted)) {
        return "it would pass the edge of the sheet";
    }
    const auto name = [&](const Position& position) { return document.name_of({.first = position}); };
    if (const auto filled = first_filled(document, wanted.beyond(present))) {
        return name(*filled) + " is not empty";
    }
    if (const auto merged = first_merged(document, wanted)) {
        return name(*merged) + " is merged";
    }
    for (const auto& block : {wanted, present}) {
        if (const auto locked = first_protected(document, block)) {
            return name(*locked) + " is protected";
        }
    }
    return std::nullopt;
}

bool is_frozen(const Document& document, const Formula& formula) {
    return formula.is_array ? first_protected(document, formula.block).has_value()
                            : document.is_in_dynamic_array(formula.block.first);
}

} // namespace pyforcalc::calc
