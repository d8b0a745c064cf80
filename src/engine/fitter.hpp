#pragma once

#include "engine/entries.hpp"
#include "engine/plan.hpp"

namespace pyforcalc::engine {

// Looks at a cell's surroundings, plans, and applies the plan. It lasts for one pass over the cells.
class Fitter {
public:
    Fitter(Parts& parts, Entries& entries, Rules rules) : parts_(parts), entries_(entries), rules_(rules) {}

    // Whether the plan for this answer would be empty. It edits nothing.
    [[nodiscard]] bool fits(const PyCell& cell, const Answer& answer) const;
    // Whether what blocks the cell has gone, or is something else now.
    [[nodiscard]] bool has_other_obstacle(const PyCell& cell) const;
    [[nodiscard]] bool needs_split(const PyCell& cell) const;

    // Fits the cell to its `answer`. True if that took any edit.
    bool fit(PyCell& cell);
    void split_inner_calls(PyCell& cell);
    [[nodiscard]] bool has_entered() const { return has_entered_; }
    // Applies what was put off. Returns the blocks that got other formats without an entry, which is all that would
    // tell Calc to compute a PY.RANGE of them again.
    std::vector<Block> finish();

private:
    [[nodiscard]] std::optional<std::string> obstacle_to(const PyCell& cell, const Formula& wanted) const;
    [[nodiscard]] Surroundings surroundings(const PyCell& cell, const Answer& answer) const;
    [[nodiscard]] Formula split_form(const PyCell& cell) const;

    Parts& parts_;
    Entries& entries_;
    Rules rules_;
    // Calc takes as long over one cell's format as over a column's.
    std::map<std::pair<Format, Format>, std::vector<Block>> formats_;
    std::vector<Block> reformatted_;
    mutable std::optional<bool> unknown_code_gave_mixed_;
    bool has_entered_ = false;
    bool has_frozen_news_ = false;
};

} // namespace pyforcalc::engine
