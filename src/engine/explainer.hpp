#pragma once

#include "engine/binder.hpp"
#include "engine/reports.hpp"

namespace pyforcalc::engine {

// Says what a cell's calls gave, and why it failed.
class Explainer {
public:
    Explainer(Parts& parts, Entries& entries, const Binder& binder)
        : parts_(parts), entries_(entries), binder_(binder) {}

    // For PY.ERROR, which is called in mid-calculation, when nothing can be entered. Where there is doubt it gives the
    // likeliest message and leaves a question. Answering that enters the cell again, which computes PY.ERROR again.
    std::string message_now(const Position& position);
    [[nodiscard]] bool has_questions() const { return !questions_.empty(); }
    void answer_questions();
    void end_round() { times_answered_.clear(); }

    // These three enter a formula again if nothing else can tell. The index must hold every Python cell.
    std::vector<CellFailure> failures(Failures which);
    std::vector<CellNote> notes();
    std::vector<AnswerPtr> calls_of(PyCell& cell, const ObserveCall& observe = {});

    // Runs no code and edits nothing.
    CellReport report(const Formula& formula, const CountUses& uses);

private:
    [[nodiscard]] std::optional<std::vector<AnswerPtr>> known_calls(const PyFormula& cell, const Shown& shown,
                                                                    const ObserveCall& observe = {}) const;
    [[nodiscard]] std::optional<codec::Failure>
    failure_among(const PyFormula& cell, const std::vector<AnswerPtr>& calls, const Shown& shown) const;
    [[nodiscard]] std::vector<AnswerPtr> likeliest_failures(const PyFormula& cell) const;
    [[nodiscard]] std::optional<codec::Failure> fault_in_formula(const PyFormula& cell, const Shown& shown) const;
    [[nodiscard]] codec::Failure as_told(const PyFormula& cell, codec::Failure failure) const;
    [[nodiscard]] OutcomePtr as_told(const PyFormula& cell, const OutcomePtr& outcome) const;
    [[nodiscard]] bool may_hide_a_failure(const PyFormula& cell) const;
    [[nodiscard]] const PyCell* blocked_cell(const Position& position, const Shown& shown) const;
    [[nodiscard]] AnswerPtr only_likely_answer(const PyFormula& cell, CodeId code, const Shown& shown,
                                               std::size_t uses) const;

    Parts& parts_;
    Entries& entries_;
    const Binder& binder_;
    std::vector<std::unique_ptr<Tracked>> questions_;
    std::map<Position, int> times_answered_;
};

} // namespace pyforcalc::engine
