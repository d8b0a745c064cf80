#pragma once

#include "engine/attribution.hpp"
#include "engine/explainer.hpp"
#include "engine/fitter.hpp"
#include "engine/function_binder.hpp"
#include "engine/renewals.hpp"
#include "engine/restorer.hpp"

namespace pyforcalc::engine {

// The step after a calculation. A function can only return a value, so spills, formats, pictures and the freeing of
// handles follow here. Each pass finds the cells that the fresh answers went to, plans, and applies the plans. That
// changes what other formulas read, so it goes on until every plan is empty.
class Settler {
public:
    Settler(Parts& parts, Entries& entries, Explainer& explainer, Renewals& renewals, Binder& binder,
            Restorer& restorer)
        : parts_(parts), entries_(entries), explainer_(explainer), renewals_(renewals), binder_(binder),
          restorer_(restorer) {}

    // Leaves off if a call goes to the background: a placeholder is no result.
    void settle();
    // Runs work that enters formulas again, with every Python cell in the index, and no settle step in between.
    void examine(const std::function<void()>& work);
    // The same for the Python formulas at these positions alone, inputs first. Nothing else is computed.
    void edit_cells(const std::vector<Position>& positions, const std::function<void(PyCell&)>& edit);
    [[nodiscard]] bool is_busy() const { return is_busy_; }

    // The next step doesn't rely on Calc having announced every change.
    void read_everything_next() { reads_everything_ = true; }
    // It reads the formulas near a change even if they gave plain values, since one may need its references.
    void look_at_changed_formulas_next() { looks_at_changed_formulas_ = true; }
    void note_new_worker() { function_binder_.note_new_worker(); }
    // A file's saved results came from no call that we saw.
    void note_loaded() { reads_everything_ = is_just_loaded_ = true; }

private:
    void while_busy(const std::function<void()>& work);
    void prune_index();
    void look_and_run();
    void compute_changed(const std::vector<Block>& changed);
    void look_for_incomplete_formulas(const std::vector<Block>& changed);
    bool follow_sheets();
    [[nodiscard]] bool are_answers_plain_as_ever(const std::vector<Block>& changed) const;
    bool changed_cells_still_fit(const std::vector<Block>& changed);
    // True if the cell has a task, or an inner call to split.
    bool give_task(PyCell& cell, Attribution& attribution, const Fitter& fitter);
    void fit_finished_cells();
    void restore_formats(PyCell& cell, const Fitter& fitter);
    void run_passes();
    void run_pass(std::size_t pass);
    void fit_cells(Fitter& fitter, std::size_t pass);
    [[nodiscard]] Rules rules(std::size_t pass) const;
    void update_pictures();
    void free_unused_handles();

    Parts& parts_;
    Entries& entries_;
    Explainer& explainer_;
    Renewals& renewals_;
    Binder& binder_;
    Restorer& restorer_;
    FunctionBinder function_binder_{parts_, entries_};
    std::set<Block> error_areas_;
    std::map<Position, Serial> order_;            // in which Calc has computed cells, as far as is known
    std::map<Position, std::size_t> last_edited_; // in which pass of this step
    std::size_t interruptions_ = 0; // by calls that went to the background, since a step last reached its end
    Serial fitted_until_ = 0;       // the fresh answers before it were looked at while cells waited
    Serial followed_until_ = 0;     // follow_sheets has seen the answers before it
    std::size_t fits_while_waiting_ = 0;
    bool gives_up_ = false;
    bool reads_everything_ = false;
    bool looks_at_changed_formulas_ = false;
    bool has_missed_changes_ = false; // while cells waited
    bool has_undone_formats_ = false;
    bool is_just_loaded_ = false;
    bool is_busy_ = false;
};

} // namespace pyforcalc::engine
