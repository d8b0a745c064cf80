#pragma once

#include "engine/answers.hpp"
#include "engine/background.hpp"
#include "engine/saved_results.hpp"

namespace pyforcalc::engine {

using ObserveCall = std::function<void(const codec::Call&)>;

// How to answer one formula's calls while we compute it. Its inputs are computed first, so the calls are its own, but
// for those of cells that it reaches through INDIRECT or OFFSET.
struct OwnCalls {
    const PyFormula* formula = nullptr;
    // What it was given before. Each goes to one call with the same code and arguments.
    std::vector<AnswerPtr> offers{};
    bool offers_fit_any_arguments = false; // which are NOW() or RAND(), and so differ each time
    // Whether a call with no offer gets the stored answer, if that can only be this formula's or one just like it.
    bool uses_store = false;
    bool is_only_user = false;         // of the outermost call's code
    std::optional<CodeId> outermost{}; // if the formula is one call
    std::size_t inner_twins = 0;       // inner calls with that same code
    bool shows_ref = false;            // the outermost call is answered as usual, but the cell gets #REF!
    bool may_defer = false;
    ObserveCall observe{};
};

// Answers Calc's calls. Each runs its code, unless one of the scopes below is open, which only our own edits do.
class Calls {
public:
    // `on_code` hears of each code that is called, at least once in a round, while the call is still open.
    Calls(Runner& runner, Background& background, Calculation& calculation, Answers& answers, SavedResults& saved,
          std::function<void(CodeId, bool is_first)> on_code);

    // Null if the cell must wait; `call` may then have been moved from.
    OutcomePtr answer(codec::Call& call);
    // The same for a Python cell, whose answer it also puts in `given`. If only our own edits have had Calc repeat the
    // cell's `last` call, it gets that answer again.
    OutcomePtr answer_cell(const Position& position, codec::Call& call, const AnswerPtr& last, AnswerPtr& given);
    void note_entry() { has_entered_ = true; }
    void end_entries() { has_entered_ = false; }
    // For a call that can't be made.
    OutcomePtr refuse(const std::string& message);
    [[nodiscard]] bool has_refused() const { return has_refused_; }
    // Puts the last answer in the store. Call it before reading that.
    void file_last_answer();
    void end_round() {
        codes_in_round_.clear();
        ran_as_own_.clear();
    }

    // Both return the answers that were given during `work`, in order.
    std::vector<AnswerPtr> as_own(OwnCalls own, const std::function<void()>& work);
    std::vector<AnswerPtr> watching(const std::function<void()>& work);
    // For edits that mean to change no value, after which Calc repeats the calls of every formula that reads the edited
    // cells. A call that has only ever had one result gets it again, until some code runs and may change things.
    void keeping_results(const std::function<void()>& work);
    // During `work`, these calls get #REF!.
    void refusing(std::set<kernel::CallKey> keys, const std::function<void()>& work);
    void without_background(const std::function<void()>& work);

private:
    struct Unfiled {
        CodeId code = 0;
        kernel::CallKey key;
        OutcomePtr outcome;
    };

    OutcomePtr run(codec::Call& call);
    OutcomePtr answer_in_scope(codec::Call& call, const AnswerPtr& last, AnswerPtr& given,
                               std::optional<Position> cell = {});
    OutcomePtr outcome_of(codec::Call& call, bool may_defer, const kernel::Meanwhile& meanwhile = {});
    AnswerPtr own_answer(CodeId code, kernel::CallKey key);
    AnswerPtr kept_answer(CodeId code, kernel::CallKey key);
    [[nodiscard]] bool can_give(const Answer& answer) const;
    [[nodiscard]] bool can_give_to_any(const Answer& answer) const;
    void note_call(CodeId code, kernel::CallKey key);

    Runner& runner_;
    Background& background_;
    Calculation& calculation_;
    Answers& answers_;
    SavedResults& saved_;
    std::function<void(CodeId, bool is_first)> on_code_;
    std::set<CodeId> codes_in_round_;
    // Their answers are known to be one cell's, however much another cell's call looks the same.
    std::set<kernel::CallKey> ran_as_own_;
    Unfiled unfiled_;
    OwnCalls* own_ = nullptr;
    std::vector<AnswerPtr>* watched_ = nullptr;
    std::set<kernel::CallKey> refused_;
    bool keeps_results_ = false;
    bool may_defer_ = true;
    bool has_entered_ = false;
    bool has_refused_ = false;
};

} // namespace pyforcalc::engine
