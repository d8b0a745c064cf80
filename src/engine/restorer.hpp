#pragma once

#include "engine/entries.hpp"

namespace pyforcalc::engine {

// Gives the cells that this machine can't compute their results from the file.
class Restorer {
public:
    Restorer(Parts& parts, Entries& entries) : parts_(parts), entries_(entries) {}

    // `keeps_results`: Calc has believed the file, so most cells have yet to make a call.
    void note_loaded(bool keeps_results);
    [[nodiscard]] bool has_work() const;
    // It must come before a failed cell's size, formats or picture change. The index must hold every Python cell.
    void restore();
    void end_round();

    // For the file: the results of calls that are only a part of their formula, which no cell shows.
    [[nodiscard]] std::map<Position, CallResults> inner_results() const;

private:
    void take_from_file();
    void call_uncalled_cells();
    bool sweep(const std::map<Position, SavedFormula>& file, std::size_t number);
    std::optional<bool> keep_for_known_call(const PyCell& cell, const CallResults& results);
    bool offer_to(PyCell& cell, const CallResults& results);
    void check_cells_that_call(const std::set<CodeId>& codes);
    void compute_again(PyCell& cell);

    Parts& parts_;
    Entries& entries_;
    std::u16string script_at_load_;
    std::set<Position> checked_; // in this round
    bool may_use_file_ = false;
    bool has_uncalled_cells_ = false;
};

} // namespace pyforcalc::engine
