#include "office/settle/settler.hpp"

#include "office/error_codes.hpp"
#include "office/quiet_edit.hpp"
#include "office/scoped.hpp"
#include "office/settle/obstacles.hpp"
#include "office/settle/spill_setting.hpp"
#include "office/strings.hpp"

#include <algorithm>

namespace pyforcalc::calc {

Settler::Settler(const Reference<XComponentContext>& context, const Document& document, Session& session,
                 Evaluator& evaluator)
    : context_(context), document_(document), session_(session), evaluator_(evaluator),
      explainer_(document, evaluator, blocked_), outdated_(document) {}

void Settler::settle() {
    if (is_busy_) {
        return;
    }
    const Override busy(is_busy_, true);
    const AtExit finish([&] {
        if (evaluator_.has_deferred()) {
            interruptions_ = std::max<std::size_t>(interruptions_, 1);
        } else {
            interruptions_ = 0;
            evaluator_.end_round();
        }
        explainer_.forget_answers();
        settled_.clear();
        general_cells_.reset();
    });
    note_calculation();
    const auto changed = outdated_.compute();
    mend_formats(*general_cells_, SpreadBy::calculation);
    if (evaluator_.has_deferred()) {
        return;
    }
    if (interruptions_ == 0 && (calls_ask_for_nothing(changed) || changed_cells_still_fit(changed))) {
        evaluator_.take_sightings();
    }
    if (!evaluator_.has_deferred() && (has_work() || interruptions_ != 0)) {
        Spiller spiller(document_, evaluator_, blocked_, are_spills_enabled(context_));
        const AtExit record([&] { join_last_undo_step(document_, spiller.take_changes()); });
        run_passes(spiller);
    }
}

void Settler::settle_thoroughly() {
    document_.compute_outdated();
    settle();
    contain([&] { list_general_cells(document_, watched_.positions()); });
}

void Settler::take_in_loaded_file() {
    distrusts_results_ = true;
    if (const auto listed = listed_general_cells(document_); !listed.empty()) {
        const QuietEdit quiet(document_);
        mend_formats(listed, SpreadBy::loading);
    }
}

void Settler::note_calculation() {
    if (!general_cells_) {
        general_cells_.emplace();
        contain([&] { general_cells_ = general_cells_of(document_, watched_.reformatted()); });
    }
}

void Settler::mend_formats(const std::vector<Block>& general_cells, SpreadBy cause) {
    // PY.RANGE may have read types from the wrong formats.
    if (restore_general_cells(document_, general_cells, cause) && session_.has_handles()) {
        const QuietEdit quiet(document_);
        evaluator_.replay(after_edits(), [&] { document_.calculate_all(); });
    }
}

// A plain value matters only to a cell that has had more: a spill, a picture or one of our formats.
bool Settler::calls_ask_for_nothing(const std::vector<Block>& changed) const {
    if (evaluator_.sightings().empty() || !habits_.expects(evaluator_.sightings()) || watched_.has_any_in(changed)) {
        return false;
    }
    Formats formats(document_);
    return std::ranges::all_of(changed, [&](const Block& block) { return formats.plan(block, nullptr).empty(); });
}

// Reads only the formulas near the change, and edits nothing.
bool Settler::changed_cells_still_fit(const std::vector<Block>& changed) {
    if (evaluator_.sightings().empty() || !habits_.is_familiar_with(evaluator_.sightings())) {
        return false;
    }
    const auto cells = python_cells_in(document_, changed);
    const auto is_in_doubt = [&](const auto& cell) {
        return blocked_.contains(cell.position()) || may_hide_a_change(cell);
    };
    Spiller spiller(document_, evaluator_, blocked_, are_spills_enabled(context_));
    if (std::ranges::any_of(cells, is_in_doubt) || !watched_.has_just_the_spills(changed, cells) ||
        !habits_.finds_in_place(document_, evaluator_, spiller, cells)) {
        return false;
    }
    habits_.learn(evaluator_.sightings(), cells);
    return true;
}

void Settler::examine(const std::function<void()>& probes) {
    settle();
    {
        const QuietEdit quiet(document_);
        evaluator_.replay({}, [&] {
            probes();
            document_.compute_outdated();
        });
    }
    settle();
}

std::vector<CellFailure> Settler::failures(Failures which) {
    std::vector<CellFailure> failures;
    examine([&] { failures = explainer_.failures(which); });
    return failures;
}

bool Settler::has_work() {
    const bool has_handle_news = session_.take_handle_news();
    doubted_.merge(blocked_.follow_cells());
    return has_handle_news || !doubted_.empty() || distrusts_results_ || !evaluator_.sightings().empty() ||
           explainer_.has_questions() || watched_.has_changed() || !blocked_.worth_another_try(document_).empty();
}

// Sizes that go round in circles are only found out in a step that runs to its end.
Replay Settler::after_edits() const {
    constexpr std::size_t most_interruptions = 6;
    return {.changes_values = true, .may_defer = interruptions_ < most_interruptions};
}

void Settler::run_passes(Spiller& spiller) {
    // A chain of spills may take a pass for each link. Past that, sizes are going round in circles.
    constexpr std::size_t spare_passes = 8;
    constexpr std::size_t longest_chain = 200;
    for (std::size_t pass = 0, patience = spare_passes; pass <= patience + 2; ++pass) {
        const auto edits_before = document_.edits();
        const auto cells = run_pass(spiller, pass >= patience);
        if (document_.edits() != edits_before) {
            compute_after_edits(spiller);
            mend_formats(*general_cells_, SpreadBy::calculation);
        }
        if (evaluator_.has_deferred()) {
            ++interruptions_;
            return;
        }
        const auto spills = static_cast<std::size_t>(std::ranges::count_if(cells, &PythonCell::is_spill));
        patience = std::max(patience, spare_passes + std::min(spills, longest_chain));
        if (!has_work()) {
            free_unused_handles(cells);
            return;
        }
    }
}

// Our edits leave volatile formulas out of date, and the blocked among them are still blocked.
void Settler::compute_after_edits(Spiller& spiller) {
    const auto compute = [&] {
        spiller.restore_volatile_results();
        for (const auto& [position, code] : blocked_.codes()) {
            const auto refuse = [refused = code](kernel::CodeId called, kernel::CallKey) {
                return called == refused ? ref_error() : nullptr;
            };
            evaluator_.replay({.changes_values = true, .preset = refuse},
                              [&, cell = position] { std::ignore = document_.error_at(cell); });
        }
        evaluator_.replay(after_edits(), [&] { document_.compute_outdated(); });
    };
    if (std::exchange(finishes_recalculation_, false)) {
        document_.with_autocalculate(compute);
    } else {
        compute();
    }
}

std::vector<PythonCell> Settler::run_pass(Spiller& spiller, bool gives_up) {
    const QuietEdit quiet(document_);
    std::vector<PythonCell> cells;
    for (auto& formula : document_.python_formulas()) {
        cells.push_back(PythonCell::of(document_, std::move(formula)));
    }
    if (evaluator_.has_deferred()) {
        return cells;
    }
    habits_.learn(evaluator_.sightings(), cells);
    Attribution attribution(document_, evaluator_, evaluator_.take_sightings(), cells);
    const auto catch_up = [&] {
        spiller.restore_volatile_results();
        outdated_.compute_after_own_edits();
    };
    Results results;
    evaluator_.replay({}, [&] {
        results = find_results(attribution, spiller, cells);
        catch_up();
    });
    distrusts_results_ = false;
    doubted_.clear();
    results.merge(blocked_.worth_another_try(document_));

    evaluator_.replay({.changes_values = true}, [&] {
        renew_stale_handles(cells);
        for (auto& cell : cells) {
            // One cell's trouble must not keep the others from settling.
            contain([&] {
                if (const auto result = results.find(cell.position()); result != results.end()) {
                    const auto before = cell.formula;
                    spiller.fit(cell, result->second, gives_up);
                    finishes_recalculation_ |= known_codes_.contains(cell.codes.back()) &&
                                               (cell.formula != before || blocked_.contains(cell.position()));
                    settled_[cell.position()] = result->second.call.outcome;
                    explainer_.forget_answers();
                }
                spiller.split_inner_calls(cell, [&](auto code) { return attribution.may_have_given_mixed(code); });
            });
        }
        if (spiller.take_unannounced_formats() && session_.has_handles()) {
            document_.calculate_all();
        }
        evaluator_.replay(after_edits(), catch_up);
        if (!evaluator_.has_deferred()) {
            explainer_.answer_questions();
            catch_up();
        }
    });
    contain([&] { update_all_pictures(cells, results); });

    watch(cells, results);
    return cells;
}

void Settler::watch(const std::vector<PythonCell>& cells, const Results& results) {
    std::vector<Position> owners(picture_cells_.begin(), picture_cells_.end());
    known_codes_.clear();
    for (const auto& cell : cells) {
        known_codes_.insert(cell.codes.begin(), cell.codes.end());
        if (cell.is_spill() && may_hide_a_change(cell)) {
            const auto result = results.find(cell.position());
            if (result == results.end() ||
                face_of(result->second.call.outcome->result) != face_at(document_, cell.position())) {
                doubted_.insert(cell.position());
            }
        }
        if (cell.is_spill() || (cell.text.makes_handles && !cell.text.is_one_call)) {
            owners.push_back(cell.position());
        }
    }
    watched_.watch_only(document_, owners);
}

Settler::Results Settler::find_results(Attribution& attribution, Spiller& spiller,
                                       const std::vector<PythonCell>& cells) {
    Results results;
    for (const auto& cell : cells) {
        if (!cell.text.is_one_call || blocked_.contains(cell.position())) {
            continue;
        }
        const auto candidates = attribution.candidates(cell);
        const auto settled = settled_.find(cell.position());
        const bool calls_for_work = std::ranges::any_of(candidates, [&](const Sighting* candidate) {
            if (candidate->summary.is_picture) {
                return settled == settled_.end() || settled->second != candidate->call.outcome;
            }
            return !spiller.suits(cell, *candidate);
        });
        if (calls_for_work || may_hide_a_change(cell)) {
            results.emplace(cell.position(), attribution.result_of(cell, candidates));
        }
    }
    return results;
}

// What no sighting reports: a spill that Calc filled with an error by itself, and a blocked one that we lost track of.
bool Settler::may_hide_a_change(const PythonCell& cell) const {
    if (!cell.is_spill()) {
        return doubted_.contains(cell.position()) ||
               (distrusts_results_ && cell.may_spill() &&
                document_.error_at(cell.position()) == calc_code_of(codec::CellError::ref));
    }
    const auto error = document_.error_at(cell.position());
    return error != 0 && error != calc_code_of(codec::CellError::num) &&
           document_.error_at(cell.formula.block.last()) == error && !is_frozen(document_, cell.formula);
}

void Settler::update_all_pictures(const std::vector<PythonCell>& cells, const Results& results) {
    picture_cells_.clear();
    const auto picture_face = face_of(codec::Result(codec::Image{}));
    std::map<Position, const codec::Image*> images;
    for (const auto& [position, result] : results) {
        if (const auto* image = std::get_if<codec::Image>(&result.call.outcome->result)) {
            images[position] = image;
            picture_cells_.insert(position);
        }
    }
    for (const auto& owner : picture_owners(document_, picture_trail_)) {
        const auto cell = std::ranges::lower_bound(cells, owner, {}, &PythonCell::position);
        if (cell != cells.end() && cell->position() == owner &&
            (face_at(document_, owner) == picture_face ||
             (evaluator_.has_deferred() && document_.error_at(owner) != 0))) {
            picture_cells_.insert(owner);
        } else {
            images.emplace(owner, nullptr);
        }
    }
    update_pictures(context_, document_, images, picture_trail_);
}

void Settler::renew_stale_handles(const std::vector<PythonCell>& cells) {
    for (const auto& cell : cells) {
        if (cell.text.makes_handles && session_.is_stale_handle(text_at(cell.position()))) {
            document_.enter(cell.formula);
            document_.compute(cell.position());
        }
    }
}

std::u16string Settler::text_at(const Position& position) const {
    OUString text;
    document_.value_at(position) >>= text;
    return std::u16string(view_of(text));
}

void Settler::free_unused_handles(const std::vector<PythonCell>& cells) {
    std::set<std::u16string> shown;
    for (const auto& cell : cells) {
        if (cell.text.makes_handles) {
            shown.insert(text_at(cell.position()));
        }
    }
    session_.keep_only(shown);
}

} // namespace pyforcalc::calc
