#include "engine/entries.hpp"

#include "contract/contract.hpp"
#include "engine/error_codes.hpp"

#include <algorithm>

namespace pyforcalc::engine {

OwnCalls Entries::own_calls(const PyCell& cell, Giving giving) const {
    OwnCalls own{.formula = &cell, .shows_ref = cell.obstacle.has_value()};
    if (cell.text.is_one_call) {
        own.outermost = cell.answer && !cell.codes.back() ? cell.answer->code : cell.codes.back();
        own.inner_twins = static_cast<std::size_t>(std::count(cell.codes.begin(), cell.codes.end() - 1, own.outermost));
    }
    if (giving == Giving::own_answers) {
        own.uses_store = true;
        own.is_only_user = parts_.index.is_only_user(cell);
        own.offers_fit_any_arguments = cell.text.is_volatile_by_itself;
        if (cell.calls) {
            own.offers = *cell.calls;
        } else if (cell.answer) {
            own.offers = {cell.answer};
        }
    }
    return own;
}

void Entries::enter(PyCell& cell, const Formula& formula, Giving giving, const ObserveCall& observe, Waiting waiting) {
    PYFORCALC_REQUIRES(formula.block.first == cell.position());
    PYFORCALC_REQUIRES(!cell.obstacle || cell.answer);
    auto own = own_calls(cell, giving);
    own.observe = observe;
    // Running at once would mean waiting for the call that is in the background.
    own.may_defer = (waiting == Waiting::allowed && !cell.obstacle) || parts_.background.is_busy();
    restore_pinned_if_outdated(&cell);
    if (!parts_.calculation.is_on_hold()) {
        compute_inputs(cell);
    }
    has_edited_ = are_pinned_outdated_ = true;
    parts_.calls.note_entry();
    const auto code = giving == Giving::nothing && cell.text.is_python_cell() ? cell.codes.back() : std::nullopt;
    if (auto* run = code ? parts_.runs.find(cell.position(), *code) : nullptr) {
        run->may_be_given_again = false;
    }
    // Calc computes a formula at once if that may change its row's height.
    const SetFormula edit{.before = cell.formula, .after = formula};
    auto given = parts_.calls.as_own(own, [&] { parts_.sheets.apply(edit); });
    parts_.index.note_entered(cell);
    entered_.insert(cell.position());
    if (!given.empty()) {
        own.offers = given;
        own.observe = {};
    }
    const auto compute_now = [&] { compute(cell, std::move(own), std::move(given)); };
    if (cell.formula.is_array) {
        compute_now();
    } else {
        parts_.calculation.force(compute_now);
    }
    pin(cell);
}

void Entries::rewrite(PyCell& cell, const std::u16string& text) {
    const auto before = static_cast<const PyFormula&>(cell);
    auto after = PyFormula::of({.block = before.formula.block, .text = text, .is_array = before.formula.is_array});
    cell.text = std::move(after.text);
    cell.codes = std::move(after.codes);
    cell.obstacle.reset();
    cell.forget_answers();
    cell.task = PyCell::Task::none;
    try {
        enter(cell, after.formula, Giving::nothing, {}, Waiting::allowed);
    } catch (...) {
        static_cast<PyFormula&>(cell) = before;
        throw;
    }
    parts_.index.add(static_cast<const PyFormula&>(cell));
}

void Entries::fail_frozen_cell(PyCell& cell) {
    const auto* run = cell.text.is_python_cell() ? parts_.runs.find(cell.position(), *cell.codes.back()) : nullptr;
    if (run != nullptr && !cell.obstacle) {
        cell.answer = run->answer;
        cell.obstacle = {.words = "its sheet is protected, and it needs other references", .is_unsteady = true};
        compute_frozen_cells();
    }
}

void Entries::compute_inputs(const PyCell& cell) {
    if (parts_.background.is_busy()) {
        parts_.sheets.compute_inputs(cell.position());
    } else {
        parts_.calls.without_background([&] { parts_.sheets.compute_inputs(cell.position()); });
    }
}

void Entries::compute_entered(PyCell& cell) {
    auto own = own_calls(cell, Giving::own_answers);
    own.may_defer = true;
    compute(cell, std::move(own));
}

// A cell that we haven't just entered may be up to date, and then nothing changes.
void Entries::compute(PyCell& cell, OwnCalls own, std::optional<std::vector<AnswerPtr>> given_on_entry) {
    const auto position = cell.position();
    const auto start = parts_.answers.next_serial();
    Shown shown;
    if (!cell.text.is_volatile_by_itself && parts_.sheets.calculates_automatically()) {
        restore_pinned_if_outdated(&cell);
        compute_inputs(cell);
    }
    auto made = parts_.calls.as_own(std::move(own), [&] { shown = parts_.sheets.shown(position); });
    if (made.empty() && !given_on_entry) {
        return;
    }
    auto given = made.empty() ? std::move(*given_on_entry) : std::move(made);
    // More calls than it has must have come first, from other cells with the same code. Those are yet to be found.
    const auto most_calls = std::max<std::size_t>(cell.codes.size(), 1);
    if (given.size() > most_calls && !cell.name_runs_code) {
        const auto own_start = given.end() - static_cast<std::ptrdiff_t>(most_calls);
        for (const auto& other : std::ranges::subrange(given.begin(), own_start)) {
            parts_.answers.record(other->code, other->key, other->outcome, false);
        }
        given.erase(given.begin(), own_start);
    }
    const bool shows_ref = cell.obstacle && shown.error == calc_code_of(codec::CellError::ref);
    if (shown.error != 0 && !shows_ref && parts_.background.is_busy()) {
        cell.obstacle.reset();
        cell.forget_answers();
        cell.known_as_of = 0;
        return;
    }
    if (!given.empty() && (shown.error == 0 || shows_ref || given.back()->face == face_of(shown))) {
        cell.answer = given.back();
    } else {
        // Calc made an error of it without the outermost call.
        cell.answer = shown.error != 0 ? error_answer(error_of_calc_code(shown.error)) : nullptr;
    }
    if (!shows_ref || given.empty()) {
        cell.obstacle.reset();
    }
    // With no call of its own, it may have been computed as an input of its inputs.
    cell.known_as_of = given.empty() ? start : parts_.answers.next_serial();
    cell.calls = std::move(given);
    cell.task = cell.text.is_one_call && cell.answer ? PyCell::Task::plan : PyCell::Task::none;
    parts_.index.note_computed(cell, shown);
}

void Entries::compute_if_outdated(PyCell& cell) {
    auto own = own_calls(cell, cell.text.is_volatile_by_itself ? Giving::own_answers : Giving::nothing);
    own.may_defer = !cell.obstacle || parts_.background.is_busy();
    const auto before = std::pair(cell.answer, cell.task);
    compute(cell, std::move(own));
    if (cell.answer == before.first) {
        cell.task = before.second;
    }
}

void Entries::apply(const Edit& edit) {
    PYFORCALC_REQUIRES(!std::holds_alternative<SetFormula>(edit));
    has_edited_ = are_pinned_outdated_ = true;
    parts_.sheets.apply(edit);
}

void Entries::pin(const PyCell& cell) {
    // A size that never comes to rest may come from a volatile input.
    const bool may_lose_its_ref = cell.obstacle && (cell.text.is_volatile || cell.obstacle->is_unsteady);
    if (cell.answer && (cell.text.is_volatile_by_itself || may_lose_its_ref)) {
        pinned_.insert(cell.position());
    } else {
        pinned_.erase(cell.position());
    }
}

// Before anything that may read them is computed.
void Entries::restore_pinned_if_outdated(const PyCell* except) {
    if (!std::exchange(are_pinned_outdated_, false)) {
        return;
    }
    for (auto* cell : inputs_first(pinned_)) {
        if (cell != except) {
            compute_if_outdated(*cell);
        }
    }
    are_pinned_outdated_ = except != nullptr && pinned_.contains(except->position());
}

std::vector<PyCell*> Entries::inputs_first(const std::set<Position>& positions) const {
    std::vector<PyCell*> cells;
    for (const auto& position : positions) {
        if (auto* cell = parts_.index.find(position)) {
            cells.push_back(cell);
        }
    }
    std::ranges::stable_sort(cells, {}, [](const PyCell* cell) {
        return cell->text.is_volatile_by_itself || !cell->answer ? 0 : cell->answer->serial;
    });
    return cells;
}

void Entries::look_again(PyCell& cell) {
    restore_pinned_if_outdated();
    if (cell.obstacle || entered_.contains(cell.position())) {
        compute_if_outdated(cell);
        return;
    }
    Shown shown;
    const auto given = parts_.calls.watching([&] { shown = parts_.sheets.shown(cell.position()); });
    // Its inputs are computed first, so the last call is its outermost one, unless Calc made none for it.
    const auto& fresh = parts_.answers.fresh();
    if (!given.empty() && !fresh.empty() && fresh.back() == given.back() && cell.may_call(given.back()->code) &&
        given.back()->face == face_of(shown)) {
        parts_.answers.claim_newest();
        cell.answer = given.back();
        cell.calls.reset();
        cell.known_as_of = parts_.answers.next_serial();
        cell.task = PyCell::Task::plan;
        pin(cell);
    }
}

void Entries::compute_frozen_cells() {
    std::vector<PyCell*> blocked;
    std::set<kernel::CallKey> keys;
    for (auto& [position, cell] : parts_.index.cells()) {
        if (cell.obstacle && parts_.sheets.is_frozen(cell.formula)) {
            blocked.push_back(&cell);
            keys.insert(cell.answer->key);
        }
    }
    has_edited_ = are_pinned_outdated_ = true;
    parts_.calls.refusing(std::move(keys), [&] {
        parts_.calls.without_background(
            [&] { parts_.calls.keeping_results([&] { parts_.sheets.compute_everything(); }); });
    });
    for (auto* cell : blocked) {
        cell->known_as_of = parts_.answers.next_serial();
        parts_.index.note_computed(*cell, {.error = calc_code_of(codec::CellError::ref)});
    }
}

void Entries::catch_up() {
    parts_.sheets.finish_edits();
    if (!std::exchange(has_edited_, false)) {
        return;
    }
    restore_pinned_cells();
    if (parts_.calculation.is_on_hold()) {
        return;
    }
    // Computing them ourselves keeps the blocked ones at #REF!, and spares the others a search for their answers.
    auto known = entered_;
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (cell.obstacle) {
            known.insert(position);
        }
    }
    std::vector<PyCell*> current;
    for (auto* cell : inputs_first(known)) {
        compute_if_outdated(*cell);
        parts_.calls.file_last_answer();
        if (parts_.index.is_current(*cell)) {
            current.push_back(cell);
        }
    }
    parts_.calculation.compute_outdated();
    parts_.calls.file_last_answer();
    for (auto* cell : parts_.background.is_busy() ? std::vector<PyCell*>() : current) {
        cell->known_as_of = parts_.answers.next_serial();
    }
}

void Entries::with_autocalculate(const std::function<void()>& work) {
    parts_.calculation.force([&] {
        std::set<Position> volatile_arrays;
        for (const auto& [position, cell] : parts_.index.cells()) {
            if (cell.formula.is_array && cell.text.is_volatile && cell.text.is_one_call) {
                volatile_arrays.insert(position);
            }
        }
        // From here on we compute them ourselves, and so know their answers.
        entered_.insert(volatile_arrays.begin(), volatile_arrays.end());
        for (auto* cell : inputs_first(volatile_arrays)) {
            compute_if_outdated(*cell);
        }
        parts_.calculation.compute_outdated();
        work();
    });
    parts_.calls.file_last_answer();
    for (auto* cell : inputs_first(entered_)) {
        if (cell->formula.is_array && cell->text.is_volatile && cell->answer && parts_.index.is_current(*cell)) {
            auto own = own_calls(*cell, Giving::own_answers);
            own.offers_fit_any_arguments = true;
            compute(*cell, std::move(own));
        }
    }
    restore_pinned_cells();
}

void Entries::restore_pinned_cells() {
    are_pinned_outdated_ = true;
    restore_pinned_if_outdated();
}

void Entries::end_round() {
    parts_.calls.end_entries();
    entered_.clear();
    pinned_.clear();
    has_edited_ = are_pinned_outdated_ = false;
}

} // namespace pyforcalc::engine
