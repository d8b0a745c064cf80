#include "engine/calculation.hpp"

#include "engine/override.hpp"

namespace pyforcalc::engine {

// Calc switches AutoCalculate on for the length of F9, and that is the only sign of it.
void Calculation::note_mode() {
    if (!is_forcing_ && (!has_recalculated_ || was_switched_off_) && sheets_.calculates_automatically()) {
        note_recalculation();
    }
}

void Calculation::note_call(CodeId code, kernel::CallKey key) {
    note_mode();
    const bool is_early = !has_recalculated_ && !is_forcing_;
    if (is_early || early_.codes.contains(code)) {
        const auto count = is_early ? &EarlyCalls::Count::early : &EarlyCalls::Count::later;
        ++(early_.codes[code].*count);
        ++(early_.keys[key].*count);
    }
}

// What Calc computed while AutoCalculate was on is no reason to compute the edits that follow once it is off.
void Calculation::note_edit() {
    if (is_forcing_) {
        return;
    }
    const bool is_automatic = sheets_.calculates_automatically();
    has_recalculated_ = has_recalculated_ && (is_automatic || !was_switched_off_);
    was_switched_off_ = has_recalculated_ && was_automatic_ && !is_automatic;
    was_automatic_ = is_automatic;
}

void Calculation::force(const std::function<void()>& work) {
    if (sheets_.calculates_automatically()) {
        work();
        return;
    }
    const Override forcing(is_forcing_, true);
    sheets_.with_autocalculate(work);
}

void Calculation::compute_outdated() {
    if (!is_on_hold()) {
        force([&] {
            for (const auto& block : sheets_.used_blocks()) {
                sheets_.compute(block);
            }
        });
    }
}

} // namespace pyforcalc::engine
