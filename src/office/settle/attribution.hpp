#pragma once

#include "office/evaluator.hpp"
#include "office/settle/python_cell.hpp"

#include <set>

namespace pyforcalc::calc {

// Enters a formula again to see its calls, in order. Only a call that the journal has lost runs again.
// `prefer` may name the outcome for a call. Call it under a QuietEdit.
std::vector<kernel::AnsweredCall> probe(const Document& document, Evaluator& evaluator, const PythonCell& cell,
                                        const std::function<kernel::OutcomePtr(kernel::CallKey)>& prefer = {},
                                        const std::function<void(const codec::Call&)>& observe = {});

// Works out which cell was given which result. Calc doesn't say, so this goes by code and by what the cell shows,
// and probes only where that leaves doubt.
class Attribution {
public:
    Attribution(const Document& document, Evaluator& evaluator, Sightings sightings,
                const std::vector<PythonCell>& cells);

    // The results that the outermost call of this cell may have given since we last looked, oldest first.
    [[nodiscard]] std::vector<const Sighting*> candidates(const PythonCell& cell) const;
    // What it gave. A cell that Calc didn't call at all counts as having given the error that it shows.
    Sighting result_of(const PythonCell& cell, const std::vector<const Sighting*>& candidates);
    [[nodiscard]] bool may_have_given_mixed(std::optional<kernel::CodeId> code) const;

private:
    [[nodiscard]] std::vector<const Sightings::OfCode*> sightings_for(std::optional<kernel::CodeId> code) const;
    [[nodiscard]] bool is_beyond_doubt(const PythonCell& cell, const std::vector<const Sighting*>& candidates) const;
    kernel::AnsweredCall probe_outermost(const PythonCell& cell, const std::vector<const Sighting*>& candidates);

    const Document& document_;
    Evaluator& evaluator_;
    Sightings sightings_;
    std::map<std::optional<kernel::CodeId>, std::size_t> uses_;
    std::set<const Sighting*> claimed_;
    bool rounds_values_;
};

} // namespace pyforcalc::calc
