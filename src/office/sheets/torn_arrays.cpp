#include "office/sheets/torn_arrays.hpp"

#include "formula/formula_display.hpp"
#include "formula/formula_text.hpp"
#include "office/cell_ranges.hpp"
#include "office/quiet_edit.hpp"
#include "office/references.hpp"
#include "office/sheets/obstacles.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangeFormula.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>
#include <com/sun/star/sheet/XSheetOperation.hpp>
#include <cppuhelper/implbase1.hxx>

#include <algorithm>

namespace pyforcalc::calc {
namespace {

class UndoStepListener : public cppu::WeakImplHelper1<css::document::XUndoManagerListener> {
    using Event = css::document::UndoManagerEvent;

public:
    explicit UndoStepListener(std::shared_ptr<bool> has_stepped) : has_stepped_(std::move(has_stepped)) {}

    void SAL_CALL actionUndone(const Event& /*event*/) override { *has_stepped_ = true; }
    void SAL_CALL actionRedone(const Event& /*event*/) override { *has_stepped_ = true; }
    void SAL_CALL undoActionAdded(const Event& /*event*/) override {}
    void SAL_CALL allActionsCleared(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL redoActionsCleared(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL resetAll(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL enteredContext(const Event& /*event*/) override {}
    void SAL_CALL enteredHiddenContext(const Event& /*event*/) override {}
    void SAL_CALL leftContext(const Event& /*event*/) override {}
    void SAL_CALL leftHiddenContext(const Event& /*event*/) override {}
    void SAL_CALL cancelledContext(const Event& /*event*/) override {}
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    std::shared_ptr<bool> has_stepped_;
};

bool has_one_formula_throughout(const Reference<css::table::XCellRange>& cells) {
    const auto rows = as<css::sheet::XCellRangeFormula>(cells)->getFormulaArray();
    return std::ranges::all_of(items(rows), [&](const Sequence<OUString>& row) {
        return std::ranges::count(items(row), rows[0][0]) == row.getLength();
    });
}

} // namespace

void TornArrays::note_resized(const std::map<Position, Block>& spills, bool is_in_undo_step) {
    if (spills.empty()) {
        return;
    }
    auto new_ones = spills;
    for (auto& cells : watched_) {
        if (const auto spill = new_ones.extract(block_of_cells(cells).first)) {
            cells = document_.range(spill.mapped());
        }
    }
    const auto undo = document_.undo_manager();
    if (is_in_undo_step ||
        (!undo->getAllUndoActionTitles().hasElements() && !undo->getAllRedoActionTitles().hasElements())) {
        return;
    }
    listen();
    for (const auto& [first, block] : new_ones) {
        watched_.push_back(document_.range(block));
    }
}

void TornArrays::listen() {
    if (!has_stepped_) {
        has_stepped_ = std::make_shared<bool>(false);
        document_.undo_manager()->addUndoManagerListener(new UndoStepListener(has_stepped_));
    }
}

bool TornArrays::mend(const std::vector<Block>& changed) {
    listen();
    if (!std::exchange(*has_stepped_, false)) {
        return false;
    }
    for (const auto& block : changed) {
        for (const auto& formula : document_.formulas_in(block)) {
            if (!is_spill(formula)) {
                continue;
            }
            if (const auto extent = extent_if_missized(formula.block)) {
                watched_.push_back(document_.range(*extent));
            }
        }
    }
    for (const auto& cells : std::exchange(watched_, {})) {
        // Its sheet may be gone.
        error_of([&] { watched_.push_back(document_.range(mend(block_of_cells(cells)))); });
    }
    return true;
}

std::optional<Block> TornArrays::extent_if_missized(const Block& array) const {
    const auto& first = array.first;
    const auto sheet = document_.whole_sheet(first.sheet);
    const auto text = document_.cell(first)->getFormula();
    const auto belongs = [&](std::int32_t down, std::int32_t across) {
        const Position position{.sheet = first.sheet, .row = first.row + down, .column = first.column + across};
        return position == first || (sheet.contains(position) && document_.cell(position)->getFormula() == text &&
                                     is_member(position, first));
    };
    auto extent = array;
    while (belongs(extent.rows, 0)) {
        ++extent.rows;
    }
    while (belongs(0, extent.columns)) {
        ++extent.columns;
    }
    return extent == array && belongs(array.rows - 1, array.columns - 1) ? std::nullopt : extent.overlap(sheet);
}

// Each cell of an array but the first is stored as a bare reference to the first, though it shows that one's formula.
bool TornArrays::is_member(const Position& position, const Position& first) const {
    const auto cell = document_.cell(position);
    const auto tokens = as<css::sheet::XFormulaTokens>(cell)->getTokens();
    css::sheet::SingleReference target;
    if (tokens.getLength() != 1 || !(tokens[0].Data >>= target) ||
        ((target.Flags & any_part_deleted) == 0 && target_of(target, position) != first)) {
        return false;
    }
    const auto formula = document_.formula_at(position).value();
    if (!formula.is_array) {
        return (target.Flags & any_part_deleted) == 0 && cell->getFormula() == document_.cell(first)->getFormula();
    }
    if (formula.block.first != position) {
        return true;
    }
    // A piece that has lost its first cell looks like an array of one cell.
    const auto at_first = document_.formula_at(first);
    return formula.block.last() == position &&
           ((target.Flags & any_part_deleted) != 0 || !at_first || !at_first->is_array);
}

std::vector<Position> TornArrays::members_in(const Block& area, const Position& first) const {
    std::vector<Position> members;
    for (const auto& part : formula_areas(document_.range(area))) {
        for (auto top = part.first; part.contains(top); ++top.column) {
            for (auto position = top; part.contains(position) && area.contains(position); ++position.row) {
                if (position != first && is_member(position, first)) {
                    members.push_back(position);
                }
            }
        }
    }
    return members;
}

Block TornArrays::mend(const Block& watched) const {
    const auto& first = watched.first;
    auto array = document_.formula_at(first);
    if (array && (!array->is_array || array->block.first != first)) {
        array.reset();
    }
    if (array && !calls_python(array->text)) {
        // The user's own array has taken the spill's place, until another Undo brings that back.
        return watched;
    }
    // The size that Calc has taken from a result may reach past the sheet's edge.
    const auto block = array ? array->block.overlap(document_.whole_sheet(first.sheet)).value() : Block{.first = first};
    const Block area{first, std::max(watched.rows, block.rows), std::max(watched.columns, block.columns)};
    const auto has_members = [&](const Block& part) { return !members_in(part, first).empty(); };
    if (array && block == array->block && has_one_formula_throughout(document_.range(block)) &&
        std::ranges::none_of(area.beyond(block), has_members)) {
        return block;
    }
    auto members = members_in(area, first);
    if (array) {
        members.push_back(first);
    }
    // In locked cells Calc would take the zeros below, but not the formula after them.
    if (first_protected(document_, area)) {
        return watched;
    }
    const QuietEdit quiet(document_);
    // Only setValue goes ahead without asking whether the cell is part of an array.
    for (const auto& member : members) {
        document_.without_undo([&] { document_.cell(member)->setValue(0); });
    }
    for (const auto& member : members) {
        document_.without_undo([&] {
            as<css::sheet::XSheetOperation>(document_.cell(member))
                ->clearContents(css::sheet::CellFlags::VALUE | css::sheet::CellFlags::DATETIME);
        });
    }
    if (!array) {
        return watched;
    }
    array->block = {.first = first};
    document_.enter(*array);
    return array->block;
}

} // namespace pyforcalc::calc
