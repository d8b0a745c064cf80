#pragma once

#include "engine/host.hpp"
#include "engine/lack.hpp"
#include "engine/py_cell.hpp"
#include "engine/reports.hpp"

namespace pyforcalc::engine {

// One workbook's Python cells and what each last gave. It is all that the rest of the extension sees of this folder,
// besides the interfaces that it is given. One caller at a time; Calc may call in while a method is reading cells.
class Engine {
public:
    using ObserveCall = std::function<void(const codec::Call&)>;
    // Gives a formula's calls in order. An observer sees the code and arguments of each.
    using CallsOf = std::function<std::vector<AnswerPtr>(const Position&, const ObserveCall&)>;

    Engine(Sheets& sheets, Runner& runner, Host& host);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    Engine(Engine&&) = delete;
    Engine& operator=(Engine&&) = delete;
    ~Engine();

    // Calc's calls.

    // Null if the cell must be given a placeholder. `call` may then have been moved from.
    OutcomePtr answer(codec::Call& call);
    // The same for the Python cell at this position.
    OutcomePtr answer_cell(const Position& position, codec::Call& call, bool has_links);
    // For a Python cell that takes names from the one at this position, which it computes if that is out of date.
    VariablesOfCell variables_at(const Position& position);
    // A Python cell or a function was called with arguments that may be as typed.
    void note_incomplete_formula();
    OutcomePtr refuse(const std::string& message);
    // A cell gets a placeholder because one of its inputs has one.
    void note_placeholder();
    // PY.RANGE has read the block. False if its cell must be given a placeholder.
    bool accept_range(const Block& block, std::u16string_view handle, const std::function<bool()>& holds_error);
    // For PY.ERROR. Nothing if its cell must be given a placeholder.
    std::optional<std::string> error_message(const Position& position);

    // Events.

    void note_edit();
    // `keeps_results`: Calc believes the file's results, as it does in Excel's formats.
    void note_loaded(const std::vector<Block>& reformatted, bool keeps_results);
    void note_recalculation();
    void note_main_loop_turn();

    // Settling.

    // Computes what is out of date, and brings spills, formats and pictures in line with it, unless cells are waiting.
    void settle();
    // For a save: doesn't rely on Calc having announced every change.
    void settle_thoroughly();
    [[nodiscard]] bool is_settling() const;
    // In place of settling, for calls that come from no workbook.
    void forget_answers();
    [[nodiscard]] std::vector<Position> spills() const;

    // Saved results, which stand in for those that this machine can't compute.

    // For a file: the results of calls that are only a part of their formula.
    [[nodiscard]] std::map<Position, CallResults> inner_results() const;
    [[nodiscard]] bool has_had_calls() const;
    // The cells that show one, with the failure that it stands in for.
    [[nodiscard]] std::map<Position, codec::Failure> saved_results() const;
    [[nodiscard]] std::set<Lack> lacks_behind_saved_results() const;

    // The background.

    [[nodiscard]] bool has_waiting_cells() const;
    void poll();
    [[nodiscard]] std::chrono::milliseconds time_to_next_poll() const;
    // Returns once no cell waits. The host must not allow the background meanwhile.
    void finish_waiting(bool shows_progress = true);
    // As Background::using_every_core.
    bool using_every_core(const std::function<void()>& calculate);
    // After the worker was ended.
    void forget_waiting();

    // Questions about cells. The first three may enter formulas again, and settle before and after.

    std::vector<CellFailure> failures(Failures which);
    std::vector<CellNote> notes();
    void examine(const std::function<void(const CallsOf&)>& work);
    // Runs no code and edits nothing.
    CellReport report(const Formula& formula, const CountUses& uses = {});
    // Whether any call of this code has left a note; of any code, if none is given.
    [[nodiscard]] bool has_had_notes(std::optional<CodeId> code) const;
    // For code with these names in place of whatever is at the position. It edits nothing. Throws, for the user.
    BoundDraft draft(const Position& position, const kernel::CodeNames& names, const kernel::Remarks* last_run);
    // For each code that has failed since, its latest failure. It sets `serial` for the next time.
    std::vector<AnswerPtr> failures_since(Serial& serial);
    // Enters a formula that is one call again, to learn what it gives. Its code runs only if that isn't known.
    AnswerPtr enter_again(const Position& position);
    // Runs the formula's code again, so that `report` knows all about it.
    void calculate_again(const Position& position);

    // For edits that take spills apart and put them together again.

    // During `work`, formulas whose inputs are as before keep their results where those are known.
    void keeping_results(const std::function<void()>& work);
    // Computes formulas that were just entered again, with their own results. Returns the last one's, if it is known.
    AnswerPtr compute_entered(const std::vector<Position>& positions);
    // Unless AutoCalculate is off.
    void compute_outdated();
    // For computing a few cells, which is not to be taken for the user's F9.
    void with_autocalculate(const std::function<void()>& work);

private:
    struct Steps;
    std::unique_ptr<Steps> steps_;
};

} // namespace pyforcalc::engine
