#pragma once

// Decides what a result does to the sheet. Nothing here reads or edits one.

#include "engine/py_cell.hpp"

namespace pyforcalc::engine {

struct Rules {
    // While it is off, only formulas with the spill mark spill, and they keep the mark when they shrink to one cell.
    bool spills_are_enabled = true;
    // With AutoCalculate off, a plain formula can't be computed without computing its inputs, but an array can.
    bool keeps_arrays = false;
    // Sizes are going round in circles, so a change of size gives #REF! instead.
    bool gives_up = false;
    // New formats keep leading to others, so cells that read each other's through PY.RANGE may form a chain. Entering a
    // link puts the next out of date at once, and spares a pass for each.
    bool enters_for_formats = false;
};

// The size and form that the formula needs for this result, if nothing is in the way.
Formula wanted_formula(const PyFormula& cell, const Demand& demand, const Rules& rules);

// What the sheet has where the formula is, and where it wants to be.
struct Surroundings {
    Rules rules{};
    std::optional<std::string> obstacle{};
    bool is_frozen = false;
    std::vector<FormatPart> formats{}; // cover both blocks, unless there is an obstacle
};

struct Plan {
    std::vector<Edit> edits{};
    std::optional<Obstacle> obstacle{}; // the cell is to show #REF!

    [[nodiscard]] bool is_empty() const { return edits.empty() && !obstacle; }
};

// For a formula that is one call.
Plan plan(const PyCell& cell, const Answer& answer, const Surroundings& surroundings);

// What it takes for cells to lose the formats that we gave them.
std::vector<Edit> plan_no_formats(const std::vector<FormatPart>& formats);

// The formula with those inner calls split for which `gives_mixed` holds; see with_call_split.
Formula with_inner_calls_split(const PyFormula& cell, const std::function<bool(std::optional<CodeId>)>& gives_mixed);

} // namespace pyforcalc::engine
