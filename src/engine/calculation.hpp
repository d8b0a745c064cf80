#pragma once

#include "engine/sheets.hpp"

#include <map>

namespace pyforcalc::engine {

// Keeps us from computing what Calc wouldn't. With AutoCalculate off, that is everything until the user asks.
class Calculation {
public:
    explicit Calculation(Sheets& sheets) : sheets_(sheets) {}

    // From inside each call: the first for one that is answered, the second for one that goes to the background.
    void note_call(CodeId code, kernel::CallKey key);
    void note_mode();
    // The user has pressed F9, which may have called no Python.
    void note_recalculation() {
        has_recalculated_ = true;
        was_switched_off_ = false;
    }
    // Also for a switch of AutoCalculate, and for F9.
    void note_edit();
    void end_round() { has_recalculated_ = was_switched_off_ = false; }

    // AutoCalculate is off, and no recalculation is waiting for us to finish it.
    [[nodiscard]] bool is_on_hold() const { return !has_recalculated_ && !sheets_.calculates_automatically(); }
    // Runs `work` with AutoCalculate on.
    void force(const std::function<void()>& work);
    // Does nothing while on hold.
    void compute_outdated();

    // Calls made while on hold, as when Calc paints an array. Their inputs may have been out of date, and F9 will not
    // make up for it.
    struct EarlyCalls {
        struct Count {
            std::size_t early = 0;
            std::size_t later = 0; // with inputs that were up to date
        };
        std::map<CodeId, Count> codes;
        std::map<kernel::CallKey, Count> keys;
    };
    [[nodiscard]] bool has_early_calls() const { return !early_.codes.empty(); }
    EarlyCalls take_early_calls() { return std::exchange(early_, {}); }

private:
    Sheets& sheets_;
    EarlyCalls early_;
    bool has_recalculated_ = false;
    bool was_automatic_ = true;     // at the last edit
    bool was_switched_off_ = false; // and nothing was edited since
    bool is_forcing_ = false;
};

} // namespace pyforcalc::engine
