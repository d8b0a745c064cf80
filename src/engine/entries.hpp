#pragma once

#include "engine/parts.hpp"

namespace pyforcalc::engine {

// Makes our edits, and has Calc compute after them. A formula that we enter again gets its own answers again. Whatever
// reads it is computed as after any edit.
class Entries {
public:
    enum class Giving : std::uint8_t {
        own_answers, // where they are known; else its code runs
        nothing,     // something has changed that Calc doesn't see
    };

    enum class Waiting : std::uint8_t { refused, allowed };

    explicit Entries(Parts& parts) : parts_(parts) {}

    // Enters `formula` in the cell's place and computes it. Afterwards the cell's `answer` and `calls` are exact.
    // It shows #REF! if it has an obstacle.
    void enter(PyCell& cell, const Formula& formula, Giving giving, const ObserveCall& observe = {},
               Waiting waiting = Waiting::refused);
    // Gives the cell another formula of the same size, and runs it.
    void rewrite(PyCell& cell, const std::u16string& text);
    // Computes a formula that someone else has just entered, and gives it its own answers.
    void compute_entered(PyCell& cell);
    // Any edit but a SetFormula.
    void apply(const Edit& edit);
    // The cell's `answer` is known. If its arguments are just NOW() or RAND(), it keeps that answer through our edits,
    // since a new one might need another size, and so another edit.
    void pin(const PyCell& cell);
    // Computes the cell if our edits have left it out of date, and then sets its `answer` and `task`.
    void look_again(PyCell& cell);
    // An array on protected cells can't be entered again, but it can be computed again along with everything else.
    void compute_frozen_cells();
    // For a Python cell there that needs other references: it shows #REF!, since its result may be wrong.
    void fail_frozen_cell(PyCell& cell);

    // Computes what our edits have left out of date, and ends them.
    void catch_up();
    // Runs `work` with AutoCalculate on, once all is computed. Switching it off again is an edit, after which Calc
    // would compute a volatile array, but not the plain formulas that read it. So those arrays keep their answers.
    void with_autocalculate(const std::function<void()>& work);
    void end_round();

    [[nodiscard]] std::vector<PyCell*> inputs_first(const std::set<Position>& positions) const;

private:
    [[nodiscard]] OwnCalls own_calls(const PyCell& cell, Giving giving) const;
    void compute(PyCell& cell, OwnCalls own, std::optional<std::vector<AnswerPtr>> given_on_entry = {});
    void compute_inputs(const PyCell& cell);
    void compute_if_outdated(PyCell& cell);
    void restore_pinned_cells();
    void restore_pinned_if_outdated(const PyCell* except = nullptr);

    Parts& parts_;
    std::set<Position> entered_;
    std::set<Position> pinned_; // out of date after each edit
    bool has_edited_ = false;   // since catch_up
    bool are_pinned_outdated_ = false;
};

} // namespace pyforcalc::engine
