#pragma once

#include "office/evaluator.hpp"
#include "office/failures.hpp"
#include "office/settle/blocked_spills.hpp"
#include "office/settle/python_cell.hpp"

namespace pyforcalc::calc {

// Says why a cell's Python failed.
class Explainer {
public:
    Explainer(const Document& document, Evaluator& evaluator, const BlockedSpills& blocked)
        : document_(document), evaluator_(evaluator), blocked_(blocked) {}

    // For PY.ERROR, which is called in mid-calculation and can't probe. Where there is doubt it gives the likeliest
    // message and leaves a question; answering that computes PY.ERROR again.
    std::string message_now(const Position& position);
    [[nodiscard]] bool has_questions() const { return !questions_.empty(); }

    // Call these under a QuietEdit.
    void answer_questions();
    std::vector<CellFailure> failures(Failures which);

    // The answers hold only until something is calculated.
    void forget_answers() { answers_.clear(); }

private:
    struct Explanation {
        std::optional<codec::Failure> failure{};
        bool has_called = false;
    };

    Explanation explain(const PythonCell& cell, bool enters_again);
    [[nodiscard]] bool may_hide_a_failure(const PythonCell& cell) const;
    [[nodiscard]] std::optional<codec::Failure> guess(const PythonCell& cell) const;

    const Document& document_;
    Evaluator& evaluator_;
    const BlockedSpills& blocked_;
    std::vector<FollowedCell> questions_;
    std::map<Position, std::string> answers_;
};

} // namespace pyforcalc::calc
