#include "office/settle/blocked_spills.hpp"

#include "office/settle/obstacles.hpp"

namespace pyforcalc::calc {

kernel::OutcomePtr ref_error() {
    return std::make_shared<const kernel::Outcome>(codec::Grid::of_one(codec::Cell::of_error(codec::CellError::ref)));
}

Block block_for(const Position& first, codec::Shape shape) {
    const auto side = [](std::uint32_t length) { return static_cast<std::int32_t>(std::min(length, 1U << 30U)); };
    return {.first = first, .rows = side(shape.rows), .columns = side(shape.columns)};
}

void BlockedSpills::add(const Document& document, const Position& position, Sighting result, std::string obstacle,
                        bool is_unsteady) {
    by_position_.insert_or_assign(position, Blocked{.cell = FollowedCell(document, position),
                                                    .result = std::move(result),
                                                    .obstacle = std::move(obstacle),
                                                    .is_unsteady = is_unsteady});
}

std::set<Position> BlockedSpills::follow_cells() {
    // Reading a cell can compute it, which can come back here through PY.ERROR.
    const auto before = by_position_;
    std::map<Position, Blocked> now;
    std::set<Position> changed;
    for (const auto& [old_position, blocked] : before) {
        if (blocked.cell.has_changed()) {
            changed.insert(blocked.cell.position());
        } else {
            now.emplace(blocked.cell.position(), blocked);
        }
    }
    by_position_ = std::move(now);
    return changed;
}

std::map<Position, Sighting> BlockedSpills::worth_another_try(const Document& document) const {
    std::map<Position, Sighting> found;
    for (const auto& [position, blocked] : by_position_) {
        const auto formula = blocked.is_unsteady ? std::nullopt : document.formula_at(position);
        if (formula && find_obstacle(document, formula->block, block_for(position, blocked.result.summary.shape)) !=
                           blocked.obstacle) {
            found.emplace(position, blocked.result);
        }
    }
    return found;
}

std::map<Position, kernel::CodeId> BlockedSpills::codes() const {
    std::map<Position, kernel::CodeId> codes;
    for (const auto& [position, blocked] : by_position_) {
        codes.emplace(position, blocked.result.call.code);
    }
    return codes;
}

std::optional<std::string> BlockedSpills::message_at(const Position& position) const {
    const auto found = by_position_.find(position);
    if (found == by_position_.end()) {
        return std::nullopt;
    }
    const auto shape = found->second.result.summary.shape;
    return "The " + std::to_string(shape.rows) + "×" + std::to_string(shape.columns) +
           " result can't spill: " + found->second.obstacle;
}

} // namespace pyforcalc::calc
