#pragma once

#include "office/pictures/pictures.hpp"
#include "office/settle/attribution.hpp"
#include "office/settle/code_habits.hpp"
#include "office/settle/explainer.hpp"
#include "office/settle/general_cells.hpp"
#include "office/settle/outdated.hpp"
#include "office/settle/spiller.hpp"
#include "office/settle/watch_list.hpp"

namespace pyforcalc::calc {

// The step after a calculation. A function can only return a value, so spills, formats, pictures and the freeing of
// handles follow here. Resizing changes what other formulas read, so it goes in passes until nothing is left to do.
class Settler {
public:
    Settler(const Reference<XComponentContext>& context, const Document& document, Session& session,
            Evaluator& evaluator);

    // Leaves off if a call goes to the background: a placeholder is no result.
    void settle();
    // For a save: doesn't rely on Calc having announced every change.
    void settle_thoroughly();
    // Mends the formats that loading spread, and has the next settle step look at every formula.
    void take_in_loaded_file();
    // Call it from inside each call: the rest of its array isn't computed yet, and so still has its own formats.
    void note_calculation();
    [[nodiscard]] bool is_busy() const { return is_busy_; }

    std::string error_message(const Position& position) { return explainer_.message_now(position); }
    void examine(const std::function<void()>& probes);
    std::vector<CellFailure> failures(Failures which);

private:
    using Results = std::map<Position, Sighting>;

    [[nodiscard]] bool calls_ask_for_nothing(const std::vector<Block>& changed) const;
    bool changed_cells_still_fit(const std::vector<Block>& changed);
    void mend_formats(const std::vector<Block>& general_cells, SpreadBy cause);
    bool has_work();
    [[nodiscard]] Replay after_edits() const;
    void run_passes(Spiller& spiller);
    void compute_after_edits(Spiller& spiller);
    std::vector<PythonCell> run_pass(Spiller& spiller, bool gives_up);
    Results find_results(Attribution& attribution, Spiller& spiller, const std::vector<PythonCell>& cells);
    [[nodiscard]] bool may_hide_a_change(const PythonCell& cell) const;
    void watch(const std::vector<PythonCell>& cells, const Results& results);
    void update_all_pictures(const std::vector<PythonCell>& cells, const Results& results);
    void renew_stale_handles(const std::vector<PythonCell>& cells);
    [[nodiscard]] std::u16string text_at(const Position& position) const;
    void free_unused_handles(const std::vector<PythonCell>& cells);

    Reference<XComponentContext> context_;
    const Document& document_;
    Session& session_;
    Evaluator& evaluator_;
    BlockedSpills blocked_;
    Explainer explainer_;
    OutdatedFormulas outdated_;
    CodeHabits habits_;
    WatchList watched_;
    std::optional<std::vector<Block>> general_cells_; // as they were before this round of calculation
    std::set<Position> picture_cells_;
    PictureTrail picture_trail_;
    std::set<Position> doubted_;                          // have changed with no sighting to say how
    std::map<Position, kernel::OutcomePtr> settled_;      // in this step
    std::set<std::optional<kernel::CodeId>> known_codes_; // as of the last pass
    // With AutoCalculate off, what reads a resized spill must catch up, unless its formula has only just been typed.
    bool finishes_recalculation_ = false;
    std::size_t interruptions_ = 0; // by calls that went to the background, since a step last reached its end
    bool distrusts_results_ = false;
    bool is_busy_ = false;
};

} // namespace pyforcalc::calc
