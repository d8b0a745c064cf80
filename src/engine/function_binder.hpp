#pragma once

#include "engine/entries.hpp"
#include "formula/function_calls.hpp"

#include <unordered_set>

namespace pyforcalc::engine {

// Completes formulas that call the initialization script's functions. Calc doesn't know their names, so such a call
// gives #NAME? until it is written with PY.CALL.
class FunctionBinder {
public:
    FunctionBinder(Parts& parts, Entries& entries) : parts_(parts), entries_(entries) {}

    // Looks for names of functions in these blocks, or everywhere if the script is new, and at the calls in the index.
    // True if it entered any formula. No cell may be waiting.
    bool bind(std::vector<Block> suspects);
    // A new worker may import other functions.
    void note_new_worker() { is_outdated_ = true; }

private:
    const std::vector<std::u16string>& functions();
    [[nodiscard]] bool has_loaded_unknown_function(const Formula& formula) const;
    bool is_new_call(std::u16string_view formula);
    bool needs_place(std::int32_t sheet, const CellArgument& argument);

    Parts& parts_;
    Entries& entries_;
    std::u16string script_;
    std::optional<std::vector<std::u16string>> functions_;
    std::unordered_set<std::size_t> seen_calls_; // hashes of formulas that have been looked at with this script
    bool is_outdated_ = false;
};

} // namespace pyforcalc::engine
