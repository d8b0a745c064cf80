#include "engine/restorer.hpp"

#include "engine/python_cells.hpp"
#include "engine/trace.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace pyforcalc::engine {
namespace {

// Entering one cell of a filled column takes as long as the column is.
constexpr std::size_t most_single_entries = 200;

bool is_lack(const Answer& answer) {
    return answer.failure() != nullptr && Lack::of(answer.failure()->message);
}

// Whether the cell shows what its last call gives.
bool is_whole_call(const PyFormula& cell) {
    return cell.text.is_one_call || (!cell.text.calls.empty() && cell.text.calls.back().begin == 1 &&
                                     cell.text.calls.back().end == cell.formula.text.size());
}

bool holds_a_value(const codec::Result& result) {
    const auto* grid = std::get_if<codec::Grid>(&result);
    return grid == nullptr ||
           std::ranges::any_of(std::views::iota(std::size_t{0}, std::size_t{grid->shape().cells()}),
                               [&](std::size_t index) {
                                   const auto type = grid->at(index).type;
                                   return type != codec::CellType::error && type != codec::CellType::blank;
                               });
}

// A file rounds numbers to 15 digits.
bool looks_like(const Shown& shown, const codec::Result& saved) {
    const auto first = codec::first_shown(saved);
    if (first.is_numeric() && shown.error == 0 && !shown.text) {
        return std::abs(first.number - shown.number) <= 1e-9 * std::abs(first.number);
    }
    return face_of(shown) == face_of(first);
}

// One for each call of the formula.
CallResults results_for(const PyFormula& cell, const SavedFormula& saved, bool file_has_values) {
    auto results = saved.inner;
    results.resize(cell.text.calls.size());
    // A blank is a result, unless the file holds none at all. An error is of no use to the cell itself, but without it
    // the cells that are linked to this one would fail.
    const bool is_error = codec::first_shown(saved.shown).type == codec::CellType::error;
    if (is_whole_call(cell) &&
        (holds_a_value(saved.shown) || (file_has_values && (!is_error || cell.text.is_python_cell())))) {
        results.back() = saved.shown;
    }
    return results;
}

} // namespace

void Restorer::note_loaded(bool keeps_results) {
    may_use_file_ = true;
    has_uncalled_cells_ = keeps_results;
    script_at_load_ = parts_.runner.initialization_script();
}

bool Restorer::has_work() const {
    return (may_use_file_ && parts_.saved.has_met_a_lack()) || parts_.saved.has_unchecked_codes();
}

void Restorer::restore() {
    parts_.calls.without_background([&] {
        if (may_use_file_ && parts_.saved.has_met_a_lack()) {
            parts_.host.contain([&] { take_from_file(); });
        }
        check_cells_that_call(parts_.saved.take_unchecked_codes());
    });
    parts_.saved.forget_lack();
}

void Restorer::end_round() {
    checked_.clear();
    // Once every cell has made its calls, a new lack comes of a change.
    may_use_file_ &= has_uncalled_cells_ || parts_.answers.next_serial() == 1;
}

void Restorer::take_from_file() {
    std::vector<Block> blocks;
    for (const auto& [position, cell] : parts_.index.cells()) {
        if (!cell.text.calls.empty()) {
            blocks.push_back(cell.formula.block);
        }
    }
    may_use_file_ = false;
    const auto file =
        parts_.runner.initialization_script() == script_at_load_ ? parts_.host.saved_formulas(blocks) : std::nullopt;
    if (!file) {
        return;
    }
    if (std::exchange(has_uncalled_cells_, false)) {
        call_uncalled_cells();
    }
    // A cell that reads a failed one makes its real call only once that has its result.
    for (std::size_t number = 0; sweep(*file, number) && number < 2 * blocks.size() + 8; ++number) {
    }
    // Inner results are of the last save by us, and another program may have saved the file since.
    for (auto& [position, cell] : parts_.index.cells()) {
        const auto saved = file->find(position);
        if (saved != file->end() && !is_whole_call(cell) && !saved->second.inner.empty() &&
            !looks_like(parts_.sheets.shown(position), saved->second.shown) && parts_.saved.reason_at(position)) {
            parts_.saved.forget(position);
            compute_again(cell);
        }
    }
    entries_.catch_up();
    // A function's name may have yet to become a call.
    may_use_file_ = true;
}

// Computing everything would also wipe the file's values of functions that this Calc lacks, so that is a last resort.
void Restorer::call_uncalled_cells() {
    std::vector<PyCell*> uncalled;
    for (auto& cell : std::views::values(parts_.index.cells())) {
        const auto code = cell.text.is_python_cell() ? cell.codes.back() : std::nullopt;
        if (code ? parts_.runs.find(cell.position(), *code) == nullptr
                 : !cell.formula.is_array && !cell.text.calls.empty()) {
            uncalled.push_back(&cell);
        }
    }
    if (uncalled.size() > most_single_entries) {
        entries_.compute_frozen_cells();
        return;
    }
    for (auto* cell : uncalled) {
        compute_again(*cell);
    }
}

// True if a cell has got a result.
bool Restorer::sweep(const std::map<Position, SavedFormula>& file, std::size_t number) {
    std::vector<PyCell*> cells;
    for (auto& cell : std::views::values(parts_.index.cells())) {
        cells.push_back(&cell);
    }
    // Either way along a chain of cells then takes one sweep.
    if (number % 2 == 0 && number > 0) {
        std::ranges::reverse(cells);
    }
    const bool file_has_values =
        std::ranges::any_of(file, [](const auto& saved) { return holds_a_value(saved.second.shown); });
    bool has_kept = false;
    bool computes_everything = false;
    for (auto* cell : cells) {
        const auto saved = file.find(cell->position());
        if (saved == file.end() || (is_whole_call(*cell) && parts_.sheets.shown(cell->position()).error == 0)) {
            continue;
        }
        const auto results = results_for(*cell, saved->second, file_has_values);
        if (std::ranges::none_of(results, [](const auto& result) { return result.has_value(); })) {
            continue;
        }
        const bool is_frozen = parts_.sheets.is_frozen(cell->formula);
        const auto is_kept = keep_for_known_call(*cell, results);
        if (is_kept == true && (is_frozen || (number == 0 && cells.size() > most_single_entries))) {
            computes_everything = true;
        } else if (is_kept == true) {
            compute_again(*cell);
        }
        has_kept |= is_kept ? *is_kept : !is_frozen && offer_to(*cell, results);
    }
    if (computes_everything) {
        entries_.compute_frozen_cells();
    }
    return has_kept;
}

// Whether that has kept a new result. Nothing if only entering the cell would show its calls.
std::optional<bool> Restorer::keep_for_known_call(const PyCell& cell, const CallResults& results) {
    const auto keep = [&](const Answer& answer, const std::optional<codec::Result>& result) {
        return result && is_lack(answer) && parts_.saved.keep(cell.position(), answer.code, answer.key, *result);
    };
    const auto shown = parts_.sheets.shown(cell.position());
    parts_.calls.file_last_answer();
    if (const auto own = own_answer_of(parts_, cell, shown)) {
        return keep(*own, results.back());
    }
    const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
    const auto* last = trace.steps.empty() ? nullptr : trace.steps.back().stored;
    if (last != nullptr && last->latest->failure() != nullptr) {
        return keep(*last->latest, results[trace.steps.size() - 1]);
    }
    return trace.error_cell || (last != nullptr && trace.outermost(cell) != nullptr && shown.error == 0)
               ? std::optional(false)
               : std::nullopt;
}

bool Restorer::offer_to(PyCell& cell, const CallResults& results) {
    std::vector<SavedResults::Offer> offers;
    for (std::size_t call = 0; call < results.size(); ++call) {
        if (const auto& result = results[call]) {
            offers.push_back({.code = cell.codes[call], .result = *result});
        }
    }
    return parts_.saved.offering(cell.position(), std::move(offers), [&] { compute_again(cell); });
}

// Calc doesn't say which cell makes a call, so a saved result may have gone to a copy of its formula, or to none.
void Restorer::check_cells_that_call(const std::set<CodeId>& codes) {
    if (codes.empty()) {
        return;
    }
    for (auto& [position, cell] : parts_.index.cells()) {
        if (cell.text.is_python_cell() || parts_.sheets.is_frozen(cell.formula) || checked_.contains(position) ||
            (cell.formula.is_array && parts_.calculation.is_on_hold()) ||
            std::ranges::none_of(codes, [&, &own = cell](CodeId code) { return own.may_call(code); })) {
            continue;
        }
        const auto trace = Trace::of(parts_.sheets, parts_.answers, cell);
        const auto suits = [&, &own = position](const Trace::Step& step) { return parts_.saved.suits(own, step.key); };
        if (!std::ranges::all_of(trace.steps, suits) || (trace.outermost(cell) == nullptr && !trace.error_cell)) {
            checked_.insert(position);
            parts_.host.contain([&, &own = cell] { compute_again(own); });
        }
    }
    entries_.catch_up();
}

void Restorer::compute_again(PyCell& cell) {
    if (parts_.sheets.is_frozen(cell.formula)) {
        entries_.compute_frozen_cells();
        return;
    }
    parts_.index.forget_unless_current(cell);
    entries_.enter(cell, cell.formula, Entries::Giving::own_answers);
}

std::map<Position, CallResults> Restorer::inner_results() const {
    constexpr std::uint64_t most_cells_read = 200'000;
    std::map<Position, CallResults> found;
    // Working out a call means reading its ranges, and a save must not take long.
    const auto deadline = parts_.host.now() + std::chrono::seconds(1);
    for (const auto& cell : python_formulas(parts_.sheets, parts_.sheets.used_blocks())) {
        const auto count = cell.text.calls.size() - (is_whole_call(cell) ? 1 : 0);
        if (count == 0 || (cell.formula.is_array && parts_.calculation.is_on_hold()) || parts_.host.now() > deadline) {
            continue;
        }
        const auto trace = Trace::of(parts_.sheets, parts_.answers, cell, most_cells_read);
        CallResults results;
        for (std::size_t call = 0; call < count; ++call) {
            const auto* stored = call < trace.steps.size() ? trace.steps[call].stored : nullptr;
            const auto* run = cell.text.python_cell() == &cell.text.calls[call] && cell.codes[call]
                                  ? parts_.runs.find(cell.position(), *cell.codes[call])
                                  : nullptr;
            const auto answer = run != nullptr ? run->answer : stored != nullptr ? stored->latest : nullptr;
            const bool is_of_use = answer && answer->failure() == nullptr && !answer->demand.is_picture;
            results.push_back(is_of_use ? std::optional(answer->outcome->result) : std::nullopt);
        }
        if (std::ranges::any_of(results, [](const auto& result) { return result.has_value(); })) {
            found.emplace(cell.position(), std::move(results));
        }
    }
    return found;
}

} // namespace pyforcalc::engine
