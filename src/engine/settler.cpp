#include "engine/settler.hpp"

#include "contract/contract.hpp"
#include "engine/error_codes.hpp"
#include "engine/override.hpp"
#include "engine/trace.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {
namespace {

Face picture_face() {
    return face_of(codec::first_shown(codec::Result(codec::Image{})));
}

bool may_want_a_python_cell(const AnswerPtr& answer) {
    const auto* failure = answer->failure();
    return failure != nullptr &&
           (failure->message.starts_with("NameError") || failure->message.find("xl") != std::string::npos);
}

} // namespace

void Settler::settle() {
    while_busy([&] {
        // Sizes that go round in circles are only found out in a step that runs to its end.
        constexpr std::size_t most_interruptions = 6;
        if (interruptions_ < most_interruptions) {
            look_and_run();
        } else {
            parts_.calls.without_background([&] { look_and_run(); });
        }
    });
    if (is_busy_ || parts_.background.is_busy()) {
        return;
    }
    interruptions_ = fits_while_waiting_ = 0;
    explainer_.end_round();
    renewals_.end_round();
    restorer_.end_round();
    parts_.answers.end_round();
    parts_.calls.end_round();
    parts_.calculation.end_round();
    parts_.runner.end_round();
}

void Settler::examine(const std::function<void()>& work) {
    // A progress bar lets the main loop run in the middle of a step, and "no failures" would be a wrong answer.
    if (is_busy_) {
        throw std::runtime_error("Python's results are being placed on the sheet; try again");
    }
    while_busy([&] {
        reads_everything_ |= parts_.index.follow_edits();
        parts_.index.read_all();
        parts_.index.read_codes();
        parts_.calls.keeping_results([&] {
            work();
            entries_.catch_up();
        });
    });
}

void Settler::edit_cells(const std::vector<Position>& positions, const std::function<void(PyCell&)>& edit) {
    while_busy([&] {
        reads_everything_ = true;
        parts_.index.follow_edits();
        bool has_read_all = false;
        std::set<Position> found;
        for (const auto& position : positions) {
            if (auto formula = parts_.sheets.formula_at(position); formula && calls_python(formula->text)) {
                found.insert(parts_.index.add(PyFormula::of(std::move(*formula))).position());
            }
        }
        for (auto* cell : entries_.inputs_first(found)) {
            // Of several results for one call, the last is this cell's only if no other cell has its code.
            if (const auto code = cell->text.is_one_call ? cell->codes.back() : std::nullopt;
                code && parts_.answers.of_code(*code).has_varied && !has_read_all) {
                parts_.index.read_all();
                has_read_all = true;
            }
            parts_.index.forget_unless_current(*cell);
            edit(*cell);
        }
    });
}

void Settler::while_busy(const std::function<void()>& work) {
    if (is_busy_) {
        return;
    }
    const Override busy(is_busy_, true);
    parts_.calls.file_last_answer();
    const auto tidy = [&] {
        parts_.host.contain([&] {
            parts_.sheets.finish_edits();
            parts_.sheets.join_undo_step();
        });
        entries_.end_round();
        order_.clear();
        parts_.host.contain([&] { prune_index(); });
    };
    try {
        work();
    } catch (...) {
        tidy();
        throw;
    }
    tidy();
}

void Settler::prune_index() {
    std::optional<bool> reads_addresses;
    parts_.index.prune([&] {
        if (!reads_addresses) {
            reads_addresses = parts_.runner.initialization_script().find(u"address") != std::u16string::npos;
        }
        return *reads_addresses;
    });
}

void Settler::look_and_run() {
    const auto changed = parts_.sheets.take_changed();
    reads_everything_ |= parts_.index.follow_edits();
    if (parts_.runs.follow_edits()) {
        binder_.note_news();
    }
    if (parts_.sheets.calculates_automatically()) {
        compute_changed(changed);
    }
    renewals_.note_reformatted(parts_.sheets.mend_formats());
    if (parts_.background.is_busy()) {
        // Calc announces no change when the results arrive.
        reads_everything_ = true;
        has_missed_changes_ = true;
        fit_finished_cells();
        return;
    }
    look_for_incomplete_formulas(changed);
    has_undone_formats_ |= parts_.sheets.take_undone_formats();
    reads_everything_ |= follow_sheets() || has_undone_formats_;
    reads_everything_ |= parts_.runner.take_handle_news();
    const auto until = parts_.answers.next_serial();
    if (!reads_everything_ && (are_answers_plain_as_ever(changed) || changed_cells_still_fit(changed)) &&
        parts_.answers.next_serial() == until) {
        parts_.answers.retire_fresh(until);
        return;
    }
    reads_everything_ = true;
    parts_.index.read_all();
    run_passes();
    if (parts_.background.is_busy()) {
        ++interruptions_;
        fit_finished_cells();
        return;
    }
    reads_everything_ = is_just_loaded_ = looks_at_changed_formulas_ = false;
    parts_.runs.follow_edits();
    free_unused_handles();
    PYFORCALC_ENSURES(std::ranges::all_of(std::views::values(parts_.index.cells()),
                                          [](const PyCell& cell) { return cell.task == PyCell::Task::none; }));
}

// A spill or a picture's formula that is pasted, or brought back by Undo, makes no call if one of its arguments is an
// error. Then all that tells of it is an area of errors that wasn't there before.
void Settler::compute_changed(const std::vector<Block>& changed) {
    std::set<Block> errors;
    for (const auto& block : changed) {
        for (const auto& area : parts_.sheets.compute(block)) {
            errors.insert(area);
        }
    }
    std::vector<Block> new_errors;
    std::ranges::copy_if(errors, std::back_inserter(new_errors),
                         [&](const Block& area) { return !error_areas_.contains(area); });
    reads_everything_ |=
        !new_errors.empty() && std::ranges::any_of(std::views::values(parts_.index.cells()), &PyCell::has_picture);
    if (!new_errors.empty() && !parts_.runs.empty()) {
        binder_.note_news();
    }
    std::erase_if(new_errors, [](const Block& area) { return area.first == area.last(); });
    std::erase_if(error_areas_, [&](const Block& area) {
        return std::ranges::any_of(changed, [&](const Block& block) { return block.meets(area); });
    });
    error_areas_.merge(errors);
    parts_.calls.file_last_answer();
    if (!new_errors.empty() && parts_.answers.next_serial() > 1) {
        parts_.index.read(new_errors);
    }
}

void Settler::look_for_incomplete_formulas(const std::vector<Block>& changed) {
    parts_.calls.file_last_answer();
    if (std::ranges::any_of(parts_.answers.fresh(), may_want_a_python_cell)) {
        binder_.note_news();
    }
    const auto blocks = std::exchange(has_missed_changes_, false) ? parts_.sheets.used_blocks() : changed;
    if (std::exchange(looks_at_changed_formulas_, false)) {
        parts_.index.read(blocks);
    }
    binder_.look_at_index();
    if (function_binder_.bind(blocks)) {
        entries_.catch_up();
        reads_everything_ = true;
    }
}

// True if something has happened to the cells in the index that no fresh answer tells of.
bool Settler::follow_sheets() {
    parts_.runs.forget_lost([&](std::u16string_view handle) { return parts_.runner.is_stale_handle(handle); });
    bool has_news = parts_.index.follow_errors(!parts_.calculation.is_on_hold());
    parts_.calls.file_last_answer();
    std::optional<Fitter> fitter;
    for (auto& [position, cell] : parts_.index.cells()) {
        if (cell.obstacle && cell.task == PyCell::Task::none &&
            (fitter ? *fitter : fitter.emplace(parts_, entries_, rules(0))).has_other_obstacle(cell)) {
            cell.task = PyCell::Task::plan;
        }
        has_news |= cell.task != PyCell::Task::none;
        // If we computed the cell ourselves, its answer was never among the fresh ones.
        if (cell.answer && cell.answer->serial >= followed_until_ && may_want_a_python_cell(cell.answer)) {
            binder_.note_news();
        }
    }
    followed_until_ = parts_.answers.next_serial();
    has_news |= renewals_.has_work() || binder_.has_work() || restorer_.has_work();
    return has_news || explainer_.has_questions() || parts_.answers.has_lost_answers();
}

// A plain value matters only to a cell that has had more: a spill, a picture or one of our formats. Reading the
// formulas to make sure would add a third to the cost of a column of small calls.
bool Settler::are_answers_plain_as_ever(const std::vector<Block>& changed) const {
    const auto& fresh = parts_.answers.fresh();
    const auto is_as_ever = [&](const AnswerPtr& answer) {
        const auto& code = parts_.answers.of_code(answer->code);
        return code.is_always_plain && code.has_been_looked_for;
    };
    const auto has_nothing_of_ours = [&](const Block& block) {
        return std::ranges::none_of(std::views::keys(parts_.index.cells()),
                                    [&](const Position& position) { return block.contains(position); }) &&
               plan_no_formats(parts_.sheets.formats(block)).empty();
    };
    return fresh.empty() ||
           (std::ranges::all_of(fresh, is_as_ever) && std::ranges::all_of(changed, has_nothing_of_ours));
}

// The first half of a pass, for the formulas near the change alone. It edits nothing.
bool Settler::changed_cells_still_fit(const std::vector<Block>& changed) {
    parts_.index.read(changed);
    parts_.index.read_codes();
    parts_.index.follow_errors(!parts_.calculation.is_on_hold());
    Attribution attribution(parts_, entries_);
    const Fitter fitter(parts_, entries_, rules(0));
    for (auto& [position, cell] : parts_.index.cells()) {
        const auto holds_it = [&, &own = cell](const Block& block) { return block.meets(own.formula.block); };
        if (std::ranges::any_of(changed, holds_it) && give_task(cell, attribution, fitter)) {
            return false;
        }
    }
    return attribution.has_seen_every_demand();
}

bool Settler::give_task(PyCell& cell, Attribution& attribution, const Fitter& fitter) {
    if (cell.text.is_one_call) {
        const auto candidates = attribution.candidates(cell);
        const auto& code = cell.codes.back();
        const auto fits = [&](const AnswerPtr& sample) { return fitter.fits(cell, *sample); };
        const bool may_not_fit = candidates.are_too_varied || !std::ranges::all_of(candidates.samples, fits);
        const bool may_be_lost = parts_.answers.has_lost_answers() && !cell.obstacle &&
                                 (!code || parts_.answers.of_code(*code).has_lost_answers);
        const bool may_be_blocked = is_just_loaded_ && cell.may_spill() && !cell.answer &&
                                    parts_.sheets.shown(cell.position()).error == calc_code_of(codec::CellError::ref);
        const bool has_other_answer = candidates.newest && (cell.task == PyCell::Task::plan || cell.has_picture);
        if (may_not_fit || may_be_lost || may_be_blocked || has_other_answer) {
            cell.task = PyCell::Task::find_answer;
        }
        if (candidates.newest) {
            order_[cell.position()] = candidates.newest->serial;
        }
    }
    return cell.task != PyCell::Task::none || fitter.needs_split(cell);
}

// While cells wait, an error may be a placeholder, so no full pass is possible. But a table that is finished must not
// stay cut to its old size meanwhile: nothing would show that it is.
void Settler::fit_finished_cells() {
    constexpr std::size_t most_fits = 50; // for sizes that never come to rest
    parts_.calls.file_last_answer();
    const auto is_news = [&](const AnswerPtr& answer) {
        return answer->serial >= fitted_until_ && !parts_.answers.of_code(answer->code).is_always_plain;
    };
    const auto has_plan = [](const PyCell& cell) { return cell.task == PyCell::Task::plan; };
    if (fits_while_waiting_ >= most_fits ||
        (std::ranges::none_of(parts_.answers.fresh(), is_news) &&
         std::ranges::none_of(std::views::values(parts_.index.cells()), has_plan))) {
        return;
    }
    fitted_until_ = parts_.answers.next_serial();
    parts_.index.read_all();
    parts_.index.read_codes();
    Attribution attribution(parts_, entries_);
    Fitter fitter(parts_, entries_, rules(0));
    std::vector<std::pair<PyCell*, Face>> finished;
    for (auto& [position, cell] : parts_.index.cells()) {
        const bool may_read = cell.text.is_one_call && !(cell.formula.is_array && parts_.calculation.is_on_hold());
        if (const auto shown = may_read ? parts_.sheets.shown(position) : Shown{.error = 1};
            shown.error == 0 && face_of(shown) != picture_face()) {
            cell.obstacle.reset();
            give_task(cell, attribution, fitter);
            finished.emplace_back(&cell, face_of(shown));
        }
    }
    for (const auto& [cell, face] : finished) {
        parts_.host.contain([&, own = cell, shown_face = face] {
            if (own->task == PyCell::Task::find_answer) {
                own->task = PyCell::Task::none;
                attribution.find_answer(*own);
            }
            if (has_plan(*own) && own->answer->face == shown_face) {
                fitter.fit(*own);
            }
        });
    }
    renewals_.note_reformatted(fitter.finish());
    fits_while_waiting_ += fitter.has_entered() ? 1 : 0;
    entries_.catch_up();
}

void Settler::restore_formats(PyCell& cell, const Fitter& fitter) {
    const auto code = cell.text.is_one_call ? cell.codes.back() : std::nullopt;
    if (!code || !parts_.answers.of_code(*code).has_needed_formats || cell.obstacle ||
        cell.task != PyCell::Task::none || parts_.calculation.is_on_hold()) {
        return;
    }
    const auto shown = parts_.sheets.shown(cell.position());
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
    const auto* step = trace.outermost(cell);
    if (step != nullptr && step->stored != nullptr && !step->stored->has_varied) {
        if (step->stored->latest->face == face_of(shown) && !fitter.fits(cell, *step->stored->latest)) {
            cell.forget_answers();
            cell.answer = step->stored->latest;
            cell.task = PyCell::Task::plan;
        }
    } else if (shown.error == 0 && !shown.text && !parts_.sheets.is_frozen(cell.formula) &&
               parts_.sheets.formats({.first = cell.position()}).front().format == Format::general) {
        parts_.index.forget_unless_current(cell);
        entries_.enter(cell, cell.formula, Entries::Giving::own_answers);
    }
}

void Settler::run_passes() {
    last_edited_.clear();
    gives_up_ = false;
    const auto run = [&] {
        // Even after giving up, cells that block each other could go on for ever.
        constexpr std::size_t spare_passes = 24;
        for (std::size_t pass = 0; pass < spare_passes + 2 * last_edited_.size(); ++pass) {
            run_pass(pass);
            if (parts_.background.is_busy() || (!follow_sheets() && parts_.answers.fresh().empty())) {
                return;
            }
        }
        for (auto& [position, cell] : parts_.index.cells()) {
            cell.task = PyCell::Task::none;
        }
    };
    if (parts_.calculation.is_on_hold() || parts_.sheets.calculates_automatically()) {
        run();
        return;
    }
    // After F9, what reads a resized spill must catch up too.
    entries_.with_autocalculate(run);
    for (auto& [position, cell] : parts_.index.cells()) {
        cell.task = parts_.background.is_busy() ? cell.task : PyCell::Task::none;
    }
}

void Settler::run_pass(std::size_t pass) {
    // If all comes to rest, each pass or two edits some cell for the last time: one that reads none of the others.
    constexpr std::size_t patience = 8;
    gives_up_ |= pass >= patience && std::ranges::none_of(std::views::values(last_edited_), [&](std::size_t last) {
                     return last + patience >= pass && last + patience / 2 < pass;
                 });
    parts_.index.read_codes();
    parts_.calls.file_last_answer();
    if (binder_.has_work() && !parts_.background.is_busy()) {
        binder_.bind();
    }
    if (restorer_.has_work() && !parts_.background.is_busy()) {
        restorer_.restore();
    }
    parts_.index.follow_errors(!parts_.calculation.is_on_hold());
    parts_.calls.file_last_answer();
    if (parts_.background.is_busy()) {
        return;
    }
    Fitter fitter(parts_, entries_, rules(pass));
    const auto until = parts_.answers.next_serial();
    Attribution attribution(parts_, entries_);
    for (auto& [position, cell] : parts_.index.cells()) {
        give_task(cell, attribution, fitter);
    }
    is_just_loaded_ = false;
    parts_.calls.keeping_results([&] {
        for (auto& [position, cell] : parts_.index.cells()) {
            if (cell.task == PyCell::Task::find_answer) {
                cell.task = PyCell::Task::none;
                // One cell's trouble must not keep the others from settling.
                parts_.host.contain([&, &own = cell] { attribution.find_answer(own); });
            } else if (has_undone_formats_) {
                parts_.host.contain([&, &own = cell] { restore_formats(own, fitter); });
            }
        }
        has_undone_formats_ = false;
        explainer_.answer_questions();
        parts_.answers.retire_fresh(until);
        entries_.catch_up();
    });
    fit_cells(fitter, pass);
    renewals_.note_reformatted(fitter.finish());
    if (!parts_.background.is_busy()) {
        renewals_.renew();
    }
    entries_.catch_up();
    renewals_.note_reformatted(parts_.sheets.mend_formats());
    parts_.host.contain([&] { update_pictures(); });
}

// In the order of their last calculation, and each computed only when its turn comes, a chain of spills needs one pass.
void Settler::fit_cells(Fitter& fitter, std::size_t pass) {
    std::vector<std::pair<Serial, PyCell*>> cells;
    for (auto& [position, cell] : parts_.index.cells()) {
        const auto known = order_.find(position);
        const auto guess = known != order_.end() ? known->second : UINT64_MAX;
        cells.emplace_back(cell.task == PyCell::Task::plan && cell.answer->serial != 0 ? cell.answer->serial : guess,
                           &cell);
    }
    std::ranges::stable_sort(cells, {}, &std::pair<Serial, PyCell*>::first);
    const bool is_on_hold = parts_.calculation.is_on_hold();
    for (auto* cell : std::views::values(cells)) {
        parts_.host.contain([&] {
            if (fitter.has_entered() && cell->text.is_one_call && !is_on_hold && !parts_.background.is_busy()) {
                entries_.look_again(*cell);
            }
            if (parts_.background.is_busy()) {
                return;
            }
            if (cell->task == PyCell::Task::plan && fitter.fit(*cell)) {
                last_edited_[cell->position()] = pass;
            }
            fitter.split_inner_calls(*cell);
        });
    }
}

Rules Settler::rules(std::size_t pass) const {
    return {.spills_are_enabled = parts_.host.spills_are_enabled(),
            .keeps_arrays = parts_.calculation.is_on_hold(),
            .gives_up = pass > 0 && gives_up_,
            .enters_for_formats = pass >= 2};
}

void Settler::update_pictures() {
    std::vector<Formula> formulas;
    for (auto& [position, cell] : parts_.index.cells()) {
        if (cell.text.calls_us) {
            formulas.push_back(cell.formula);
        }
        cell.has_picture = cell.picture != nullptr;
    }
    auto owners = parts_.sheets.picture_owners(formulas);
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (cell.has_picture && !std::ranges::binary_search(owners, position)) {
            owners.insert(std::ranges::lower_bound(owners, position), position);
        }
    }
    for (const auto& owner : owners) {
        auto& cell = parts_.index.cells().at(owner);
        const auto shown = parts_.sheets.shown(owner);
        // The picture of a failed cell is only hidden.
        cell.has_picture = face_of(shown) == picture_face() || shown.error != 0;
        if (face_of(shown) != picture_face() && !(shown.error != 0 && parts_.background.is_busy())) {
            cell.picture.reset();
            parts_.saved.forget_picture(owner);
            parts_.sheets.apply(PlacePicture{.cell = owner, .outcome = nullptr});
        }
    }
    parts_.sheets.update_pictures(formulas);
    parts_.sheets.finish_edits();
}

void Settler::free_unused_handles() {
    auto shown = parts_.runs.handles();
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (cell.may_show_handle() && !cell.text.is_one_call) {
            shown.insert(parts_.sheets.shown(position).text.value_or(u""));
        }
    }
    parts_.runner.keep_only(shown);
    parts_.runner.take_handle_news();
}

} // namespace pyforcalc::engine
