#pragma once

#include "kernel/journal.hpp"
#include "office/session.hpp"
#include "office/sightings.hpp"

#include <functional>

namespace pyforcalc::calc {

class Background;

// How to answer the calls that Calc repeats because of our own edits.
struct Replay {
    // If our edits change values, an outcome from an earlier round may be one that no cell holds any more.
    bool changes_values = false;
    // Asked first; null leaves the call to the journal.
    std::function<kernel::OutcomePtr(kernel::CodeId, kernel::CallKey)> preset{};
    // Where to list the calls, in order.
    std::vector<kernel::AnsweredCall>* calls = nullptr;
    // Sees each call before it is answered.
    std::function<void(const codec::Call&)> observe{};
    // The settle step is to look at what `preset` gives, as it does at a result that is new.
    bool settles_presets = false;
    // Whether a call that has to run may go to the background.
    bool may_defer = false;
};

// Answers one workbook's Python calls: by running the code or, during a replay, from what it gave before.
class Evaluator {
public:
    // `on_call` hears of each call that isn't a replay.
    Evaluator(Session& session, Background& background, std::function<void()> on_call)
        : session_(session), background_(background), on_call_(std::move(on_call)) {}

    Any python(const Any& code, const Arguments& data) { return evaluate(code, data, false); }
    Any object(const Any& code, const Arguments& data) { return evaluate(code, data, true); }
    Any range(const Reference<css::table::XCellRange>& reference);
    [[nodiscard]] Any last_texts() const;
    [[nodiscard]] Any last_numbers() const;

    Session& session() { return session_; }

    void replay(const Replay& how, const std::function<void()>& work);
    // Null if the journal has lost it.
    [[nodiscard]] kernel::OutcomePtr latest_outcome(kernel::CallKey key);
    [[nodiscard]] const codec::Failure* latest_failure(kernel::CodeId code);
    // Whether any cell shows a placeholder for a call in the background.
    [[nodiscard]] bool has_deferred() const;
    [[nodiscard]] const kernel::Journal& answers() { return journal(); }
    // True once a call has been turned away before its code was known.
    [[nodiscard]] bool has_refused() const { return has_refused_; }

    [[nodiscard]] const Sightings& sightings() {
        file_last_answer();
        return sightings_;
    }
    Sightings take_sightings() {
        file_last_answer();
        return std::exchange(sightings_, {});
    }
    void end_round() {
        journal().end_round();
        session_.end_round();
    }

private:
    Any evaluate(const Any& code, const Arguments& data, bool keeps_result);
    // Both give no outcome if the call went to the background, which then owns it.
    kernel::AnsweredCall answer(codec::Call& call);
    kernel::AnsweredCall answer_again(codec::Call& call);
    void file_last_answer();
    kernel::Journal& journal() {
        file_last_answer();
        return journal_;
    }
    kernel::OutcomePtr from_journal(kernel::CallKey key);
    kernel::AnsweredCall refusal(const std::string& message);
    void report(const kernel::AnsweredCall& call);

    Session& session_;
    Background& background_;
    std::function<void()> on_call_;
    kernel::Journal journal_;
    Sightings sightings_;
    kernel::AnsweredCall unfiled_; // in neither of those yet, if it has an outcome
    const Replay* replay_ = nullptr;
    kernel::OutcomePtr last_;
    bool has_refused_ = false;
};

} // namespace pyforcalc::calc
