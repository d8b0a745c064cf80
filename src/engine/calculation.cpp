#include "engine/calculation.hpp"

#include "engine/override.hpp"

namespace pyforcalc::engine {

// Calc switches AutoCalculate on for the length of F9, and that is the only sign of it.
void Calculation::note_mode() {
    has_recalculated_ = has_recalculated_ || (!is_forcing_ && sheets_.calculates_automatically());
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
