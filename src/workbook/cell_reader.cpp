#include "workbook/cell_reader.hpp"

#include "office/cell_ranges.hpp"
#include "office/occasion.hpp"
#include "office/scoped.hpp"
#include "office/typed_range.hpp"

#include <com/sun/star/document/XActionLockable.hpp>
#include <com/sun/star/frame/XModel.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/util/XModifiable2.hpp>

#include <algorithm>

namespace pyforcalc::calc {

codec::Grid CellReader::read(const Block& block, const kernel::Limits& limits) {
    constexpr std::size_t fewest_shared_cells = 10'000;
    constexpr std::size_t most_readings = 4;
    if (block.first == block.last()) {
        return read_typed_cell(context_, document_, cell_at(block.first));
    }
    std::erase_if(readings_, [](const Reading& one) { return one.cells->has_changed() || one.cells->has_moved(); });
    const auto last = std::ranges::find(readings_, block, [](const Reading& one) { return one.cells->block(); });
    const bool is_known = last != readings_.end();
    if (is_known && knows_every_edit()) {
        last->has_formulas = last->has_formulas ? last->has_formulas : has_formulas(*last);
        if (last->has_formulas == false) {
            return last->grid;
        }
    }
    auto grid = read_typed_range(context_, document_.model(), document_.range(block), limits).grid;
    if (!is_known && grid.shape().cells() >= fewest_shared_cells && knows_every_edit()) {
        readings_.push_front({.cells = std::make_unique<WatchedBlock>(document_, block), .grid = grid});
        readings_.front().cells->forget_change();
        if (readings_.size() > most_readings) {
            readings_.pop_back();
        }
    }
    return grid;
}

void CellReader::recalculating(const std::function<void()>& work) {
    forget();
    const AtExit tidy([&] { forget(); });
    const Override recalculating(is_recalculating_, true);
    work();
}

// Finding a sheet takes longer than reading a cell.
Reference<css::table::XCell> CellReader::cell_at(const Position& position) {
    if (last_sheet_.is()) {
        auto cell = last_sheet_->getCellByPosition(position.column, position.row);
        if (position_of(as<css::sheet::XCellAddressable>(cell)->getCellAddress()) == position) {
            return cell;
        }
    }
    last_sheet_ = document_.sheet(position.sheet);
    return last_sheet_->getCellByPosition(position.column, position.row);
}

bool CellReader::knows_every_edit() const {
    const auto& model = document_.model();
    const bool announces_edits = as<css::util::XModifiable2>(model)->isSetModifiedEnabled() != 0 &&
                                 as<css::frame::XModel>(model)->hasControllersLocked() == 0 &&
                                 as<css::document::XActionLockable>(model)->isActionLocked() == 0;
    return (announces_edits || is_recalculating_) && is_between_edits(platform::frames_on_stack());
}

// Listing many formulas is slow, and a block that has many has some in its last row or its middle one.
bool CellReader::has_formulas(const Reading& reading) const {
    const auto& block = reading.cells->block();
    const auto row_at = [&](std::uint32_t index) {
        Block row{.first = block.first, .rows = 1, .columns = block.columns};
        row.first.row += static_cast<std::int32_t>(index);
        return row;
    };
    const auto rows = reading.grid.shape().rows;
    return std::ranges::any_of(std::array{row_at(rows - 1), row_at(rows / 2), block},
                               [&](const Block& part) { return !formula_areas(document_.range(part)).empty(); });
}

} // namespace pyforcalc::calc
