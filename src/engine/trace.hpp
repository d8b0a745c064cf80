#pragma once

#include "engine/answers.hpp"
#include "engine/py_cell.hpp"

namespace pyforcalc::engine {

// A formula's calls, rebuilt from its text and the cells that it names, and looked up in the store. That edits nothing,
// whereas entering the formula again would have its readers and all volatile formulas computed again.
struct Trace {
    struct Step {
        codec::Call call;
        kernel::CallKey key;
        const Answers::OfCall* stored = nullptr;
    };

    // Inner calls first. It ends before the first that can't be rebuilt, or after the first that failed.
    std::vector<Step> steps{};
    std::optional<Position> error_cell{}; // kept Calc from making the next call

    // It is valid until the store changes.
    static Trace of(const Sheets& sheets, const Answers& answers, const PyFormula& cell,
                    std::uint64_t most_cells = UINT64_MAX);

    // Null unless it has all of the formula's calls.
    [[nodiscard]] const Step* outermost(const PyFormula& cell) const;
};

} // namespace pyforcalc::engine
