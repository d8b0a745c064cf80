#pragma once

#include "office/evaluator.hpp"
#include "office/settle/blocked_spills.hpp"
#include "office/settle/formats.hpp"
#include "office/settle/python_cell.hpp"

namespace pyforcalc::calc {

// Gives formulas the size, form and formats that their results call for. Use it under a QuietEdit.
class Spiller {
public:
    Spiller(const Document& document, Evaluator& evaluator, BlockedSpills& blocked, bool spills_are_enabled)
        : document_(document), evaluator_(evaluator), blocked_(blocked), formats_(document),
          spills_are_enabled_(spills_are_enabled) {}

    [[nodiscard]] bool suits(const PythonCell& cell, const Sighting& result);
    // Updates `cell` to match. With `gives_up`, a change of size becomes #REF! instead.
    void fit(PythonCell& cell, const Sighting& result, bool gives_up);
    // Splits each inner call for which `is_mixed` holds; see with_call_split.
    void split_inner_calls(PythonCell& cell, const std::function<bool(std::optional<kernel::CodeId>)>& is_mixed);
    // Each edit leaves volatile formulas out of date. Those that read no cell get back the result that they were
    // fitted to, since a new one may have another size. Call it after edits, before anything else is computed.
    void restore_volatile_results();

    // True if, since the last time, it changed formats without Calc telling the PY.RANGE calls that read them.
    bool take_unannounced_formats() { return std::exchange(has_unannounced_formats_, false); }
    std::vector<Change> take_changes() { return std::exchange(changes_, {}); }

private:
    [[nodiscard]] Formula plain_form(const PythonCell& cell) const;
    [[nodiscard]] Formula formula_for(const PythonCell& cell, const Summary& summary) const;
    bool may_enter_for_a_format();
    void block(PythonCell& cell, const Sighting& result, const std::string& obstacle, bool is_unsteady);
    void rewrite(PythonCell& cell, const Formula& formula, const Replay& how);
    std::vector<Change> plan_formats(const Block& block, const Sighting& result);
    void make(const std::vector<Change>& changes);

    const Document& document_;
    Evaluator& evaluator_;
    BlockedSpills& blocked_;
    Formats formats_;
    bool spills_are_enabled_; // see spill_setting.hpp
    std::vector<Change> changes_;
    std::set<kernel::CallKey> frozen_calls_;
    std::map<Position, kernel::OutcomePtr> volatile_results_;
    std::size_t entries_for_formats_ = 0;
    bool has_unannounced_formats_ = false;
};

} // namespace pyforcalc::calc
