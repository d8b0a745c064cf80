#pragma once

#include "engine/entries.hpp"

namespace pyforcalc::engine {

// Computes again the formulas whose result depends on something that Calc doesn't track: a range's formats or its
// address, a handle from before the file was saved, or inputs that were out of date.
class Renewals {
public:
    Renewals(Parts& parts, Entries& entries) : parts_(parts), entries_(entries) {}

    // PY.RANGE has read these cells, and their formats with them.
    void note_typed_read(const Block& block);
    void note_reformatted(const std::vector<Block>& blocks);
    // Calc has loaded the saved results of all formulas but arrays. It computes those anew, and tells no reader.
    void note_kept_results() { are_readers_of_arrays_stale_ = true; }
    // Looks for moved ranges.
    bool has_work();
    // The index must hold every Python cell.
    void renew();
    void end_round();

private:
    [[nodiscard]] bool reads_reformatted_cells(const PyCell& cell) const;
    [[nodiscard]] std::set<Position> computed_too_early(const Calculation::EarlyCalls& early) const;
    void enter_arrays();
    [[nodiscard]] bool shows_stale_handle(const PyCell& cell) const;

    Parts& parts_;
    Entries& entries_;
    std::vector<Block> typed_reads_; // in this round
    std::vector<Block> reformatted_; // after one of those had read them
    std::set<Position> outdated_;
    bool are_readers_of_arrays_stale_ = false;
};

} // namespace pyforcalc::engine
