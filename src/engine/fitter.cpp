#include "engine/fitter.hpp"

#include "contract/contract.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

// Joins each block with the one just below it, if they are equally wide.
std::vector<Block> stacked(std::vector<Block> blocks) {
    std::ranges::sort(blocks, {}, [](const Block& block) {
        return std::tuple(block.first.sheet, block.first.column, block.first.row);
    });
    std::vector<Block> stacks;
    for (const auto& block : blocks) {
        auto* above = stacks.empty() ? nullptr : &stacks.back();
        if (above != nullptr && above->columns == block.columns &&
            block.first == Position{above->first.sheet, above->last().row + 1, above->first.column}) {
            above->rows += block.rows;
        } else {
            stacks.push_back(block);
        }
    }
    return stacks;
}

} // namespace

std::optional<std::string> Fitter::obstacle_to(const PyCell& cell, const Formula& wanted) const {
    const bool shrinks_to_one_cell = wanted.block == Block{.first = cell.position()};
    if (wanted.block == cell.formula.block || (shrinks_to_one_cell && !parts_.sheets.is_frozen(cell.formula))) {
        return std::nullopt;
    }
    return parts_.sheets.obstacle(cell.formula.block, wanted.block);
}

Surroundings Fitter::surroundings(const PyCell& cell, const Answer& answer) const {
    const auto wanted = wanted_formula(cell, answer.demand, rules_);
    Surroundings found{.rules = rules_, .obstacle = obstacle_to(cell, wanted)};
    const auto& present = cell.formula.block;
    const auto& room = found.obstacle ? present : wanted.block;
    found.is_frozen = (wanted != cell.formula || cell.obstacle) && parts_.sheets.is_frozen(cell.formula);
    found.formats = parts_.sheets.formats({.first = present.first,
                                           .rows = std::max(present.rows, room.rows),
                                           .columns = std::max(present.columns, room.columns)});
    return found;
}

bool Fitter::fits(const PyCell& cell, const Answer& answer) const {
    // Only the first test spares a look at the sheet.
    return !answer.demand.is_picture && wanted_formula(cell, answer.demand, rules_).block == cell.formula.block &&
           plan(cell, answer, surroundings(cell, answer)).is_empty();
}

bool Fitter::has_other_obstacle(const PyCell& cell) const {
    return cell.obstacle && !cell.obstacle->is_unsteady &&
           obstacle_to(cell, wanted_formula(cell, cell.answer->demand, rules_)) != cell.obstacle->words;
}

bool Fitter::fit(PyCell& cell) {
    PYFORCALC_REQUIRES(cell.task == PyCell::Task::plan && cell.answer);
    const auto answer = cell.answer;
    const auto around = surroundings(cell, *answer);
    const auto planned = plan(cell, *answer, around);
    const bool enters =
        std::ranges::any_of(planned.edits, [](const Edit& edit) { return std::holds_alternative<SetFormula>(edit); });
    has_frozen_news_ |= around.is_frozen && planned.obstacle.has_value() != cell.obstacle.has_value();
    cell.task = PyCell::Task::none;
    cell.obstacle = planned.obstacle;
    for (const auto& edit : planned.edits) {
        if (const auto* entry = std::get_if<SetFormula>(&edit)) {
            has_entered_ = true;
            entries_.enter(cell, entry->after, Entries::Giving::own_answers);
            // As an array, or with volatile inputs, it may have made another call than before.
            cell.task = cell.answer == answer ? PyCell::Task::none : cell.task;
        } else if (const auto* format = std::get_if<SetFormat>(&edit); format != nullptr && !enters) {
            std::ranges::copy(format->blocks, std::back_inserter(formats_[{format->before, format->after}]));
            reformatted_.push_back(cell.formula.block);
        } else {
            entries_.apply(edit);
        }
    }
    if (answer->demand.is_picture) {
        cell.picture = answer->outcome;
    }
    return !planned.edits.empty();
}

Formula Fitter::split_form(const PyCell& cell) const {
    return with_inner_calls_split(cell, [&](std::optional<CodeId> code) {
        if (code) {
            return parts_.answers.of_code(*code).has_given_mixed;
        }
        // Any mixed table may be this call's, unless a formula with that very code is there to have given it.
        if (!unknown_code_gave_mixed_) {
            std::set<std::optional<CodeId>> written;
            for (const auto& [position, other] : parts_.index.cells()) {
                written.insert(other.codes.begin(), other.codes.end());
            }
            unknown_code_gave_mixed_ = std::ranges::any_of(parts_.answers.codes(), [&](const auto& known) {
                return known.second.has_given_mixed && !written.contains(known.first);
            });
        }
        return *unknown_code_gave_mixed_;
    });
}

bool Fitter::needs_split(const PyCell& cell) const {
    return cell.codes.size() > (cell.text.is_one_call ? 1U : 0U) && split_form(cell) != cell.formula &&
           !parts_.sheets.is_frozen(cell.formula);
}

void Fitter::split_inner_calls(PyCell& cell) {
    if (needs_split(cell)) {
        has_entered_ = true;
        parts_.index.forget_unless_current(cell);
        entries_.enter(cell, split_form(cell), Entries::Giving::own_answers);
    }
}

std::vector<Block> Fitter::finish() {
    for (auto& [formats, blocks] : std::exchange(formats_, {})) {
        entries_.apply(
            SetFormat{.blocks = stacked(std::move(blocks)), .before = formats.first, .after = formats.second});
    }
    if (std::exchange(has_frozen_news_, false)) {
        entries_.compute_frozen_cells();
    }
    return stacked(std::exchange(reformatted_, {}));
}

} // namespace pyforcalc::engine
