#include "office/settle/watch_list.hpp"

#include "office/cell_ranges.hpp"

#include <com/sun/star/sheet/XCellAddressable.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {

FollowedCell::FollowedCell(const Document& document, const Position& position)
    : cell_(document.cell(position)), formula_(cell_->getFormula()), error_(cell_->getError()) {}

bool FollowedCell::has_changed() const {
    return cell_->getFormula() != formula_ || cell_->getError() != error_;
}

Position FollowedCell::position() const {
    return position_of(as<css::sheet::XCellAddressable>(cell_)->getCellAddress());
}

std::int32_t FollowedCell::number_format() const {
    return number_format_of(cell_);
}

void WatchList::watch_only(const Document& document, const std::vector<Position>& positions) {
    std::set<Position> reformatted;
    for (const auto& cell : std::exchange(cells_, {})) {
        if (cell.is_reformatted) {
            reformatted.insert(cell.position());
        }
    }
    for (const auto& position : positions) {
        cells_.emplace_back(document, position).is_reformatted = reformatted.contains(position);
    }
}

std::vector<Position> WatchList::reformatted() {
    std::vector<Position> positions;
    for (auto& cell : cells_) {
        cell.is_reformatted = cell.is_reformatted || cell.number_format() != cell.first_format;
        if (cell.is_reformatted) {
            positions.push_back(cell.position());
        }
    }
    return positions;
}

std::vector<Position> WatchList::positions() const {
    std::vector<Position> positions;
    std::ranges::transform(cells_, std::back_inserter(positions), &FollowedCell::position);
    return positions;
}

bool WatchList::has_any_in(const std::vector<Block>& blocks) const {
    return std::ranges::any_of(cells_, [&](const FollowedCell& cell) {
        return std::ranges::any_of(
            blocks, [position = cell.position()](const Block& block) { return block.contains(position); });
    });
}

bool WatchList::has_just_the_spills(const std::vector<Block>& blocks, const std::vector<PythonCell>& cells) const {
    std::set<Position> spills;
    for (const auto& cell : cells) {
        if (cell.is_spill()) {
            spills.insert(cell.position());
        }
    }
    for (const auto& cell : cells_) {
        const auto position = cell.position();
        if (spills.erase(position) == 0 &&
            std::ranges::any_of(blocks, [&](const Block& block) { return block.contains(position); })) {
            return false;
        }
    }
    return spills.empty();
}

bool WatchList::has_changed() const {
    return std::ranges::any_of(cells_, &FollowedCell::has_changed);
}

} // namespace pyforcalc::calc
