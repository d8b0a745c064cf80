#pragma once

#include "engine/host.hpp"
#include "engine/lack.hpp"
#include "engine/py_cell.hpp"

#include <map>
#include <set>

namespace pyforcalc::engine {

// Results from the workbook's file that stand in for calls which this machine can't compute. Each belongs to one cell
// and one call, so it goes to no other cell, and to none whose code or inputs have changed.
class SavedResults {
public:
    struct Offer {
        std::optional<CodeId> code; // absent if it isn't known
        codec::Result result;
    };

    SavedResults(const Sheets& sheets, const Runner& runner) : sheets_(sheets), runner_(runner) {}

    // For Calls.

    // The saved result, if the call has failed for a lack and has one; else null. Where the cell isn't known, it is
    // given only if that can't matter so far, and the settle step checks on it.
    OutcomePtr instead_of(CodeId code, kernel::CallKey key, const kernel::Outcome& outcome,
                          std::optional<Position> cell);
    // Whether an argument is the text of a saved handle, which stands for nothing.
    [[nodiscard]] bool is_in(const codec::Call& call) const;
    [[nodiscard]] bool is_saved_handle(std::u16string_view text) const { return handles_.contains(text); }

    // For the settle step.

    // During `work`, the cell's calls that fail for a lack take these, in order. True if any was new.
    bool offering(const Position& cell, std::vector<Offer> offers, const std::function<void()>& work);
    // True if it is new.
    bool keep(const Position& cell, CodeId code, kernel::CallKey key, codec::Result result);
    // Whether a call by an unknown cell would be answered as it should be for this one.
    [[nodiscard]] bool suits(const Position& cell, kernel::CallKey key) const;
    // One that no call gave.
    void note_failure(const codec::Failure& failure) { has_met_a_lack_ |= Lack::of(failure.message).has_value(); }
    [[nodiscard]] bool has_met_a_lack() const { return has_met_a_lack_; }
    void forget_lack() { has_met_a_lack_ = false; }
    [[nodiscard]] bool has_unchecked_codes() const { return !unchecked_.empty(); }
    std::set<CodeId> take_unchecked_codes() { return std::exchange(unchecked_, {}); }
    void forget(const Position& cell);
    // The cell's picture is taken off the sheet. Its saved result goes too, unless that holds the image.
    void forget_picture(const Position& cell);
    // Before everything is computed again by a new worker.
    void note_none_shown();

    // Why each cell shows a saved result.
    [[nodiscard]] std::map<Position, codec::Failure> reasons() const;
    [[nodiscard]] std::optional<codec::Failure> reason_at(const Position& cell) const;
    [[nodiscard]] std::set<Lack> lacks() const;

private:
    struct Kept {
        std::unique_ptr<Tracked> cell;
        CodeId code = 0;
        OutcomePtr outcome;
        bool is_shown = false; // as far as calls tell
    };
    struct OfCall {
        std::vector<Kept> kept{};
        bool needs_its_cell = false; // the results differ, or a cell that has none makes the call too
    };

    [[nodiscard]] static bool is_at(const Kept& kept, const Position& cell);
    [[nodiscard]] bool still_shows(const Kept& kept) const;

    const Sheets& sheets_;
    const Runner& runner_;
    std::u16string script_; // which is part of each call's code
    std::map<kernel::CallKey, OfCall> calls_;
    std::set<std::u16string, std::less<>> handles_;
    std::set<CodeId> unchecked_;
    std::optional<Position> offered_to_;
    std::vector<Offer> offers_;
    bool has_taken_an_offer_ = false;
    bool has_met_a_lack_ = false;
};

} // namespace pyforcalc::engine
