#include "engine/calculation.hpp"

#include "engine/override.hpp"

namespace pyforcalc::engine {

// Calc switches AutoCalculate on for the length of F9, and that is the only sign of it.
void Calculation::note_call(CodeId code, kernel::CallKey key) {
    if (has_recalculated_ || is_forcing_) {
        return;
    }
    has_recalculated_ = sheets_.calculates_automatically();
    if (!has_recalculated_) {
        early_.codes.insert(code);
        early_.keys.insert(key);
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
