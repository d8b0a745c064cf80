#include "engine/renewals.hpp"

#include "engine/trace.hpp"

#include <algorithm>

namespace pyforcalc::engine {
namespace {

bool meets_any(const Block& block, const std::vector<Block>& others) {
    return std::ranges::any_of(others, [&](const Block& other) { return other.meets(block); });
}

} // namespace

void Renewals::note_typed_read(const Block& block) {
    // A macro can recalculate any number of times in one round. A whole sheet then stands for its many ranges.
    constexpr std::size_t most_reads = 1000;
    if (!std::ranges::any_of(typed_reads_, [&](const Block& read) { return read.covers(block); })) {
        constexpr std::int32_t any_length = 1 << 30;
        const Block sheet{.first = {.sheet = block.first.sheet}, .rows = any_length, .columns = any_length};
        typed_reads_.insert(typed_reads_.begin(), typed_reads_.size() < most_reads ? block : sheet);
    }
}

void Renewals::note_reformatted(const std::vector<Block>& blocks) {
    std::ranges::copy_if(blocks, std::back_inserter(reformatted_),
                         [&](const Block& block) { return meets_any(block, typed_reads_); });
}

bool Renewals::has_work() {
    if (parts_.calculation.is_on_hold()) {
        return false;
    }
    for (const auto& position : parts_.index.take_moved_addresses()) {
        outdated_.insert(position);
    }
    return !reformatted_.empty() || !outdated_.empty() || parts_.calculation.has_early_calls() ||
           are_readers_of_arrays_stale_;
}

bool Renewals::reads_reformatted_cells(const PyCell& cell) const {
    const auto reads_some = [&](const std::u16string& argument) {
        const auto block = parts_.sheets.block_in(cell.position().sheet, argument);
        return !block || meets_any(*block, reformatted_);
    };
    return !reformatted_.empty() &&
           (cell.name_makes_handle || std::ranges::any_of(cell.text.typed_ranges, reads_some) ||
            std::ranges::any_of(cell.text.places, reads_some));
}

// Inputs are up to date now. An array is in order if it has been computed from them, whether early or since. Calc
// doesn't say which cell made a call, so that is only certain if the call was made as often as there are arrays for it.
std::set<Position> Renewals::computed_too_early(const Calculation::EarlyCalls& early) const {
    std::set<Position> due;
    for (const auto& [code, count] : early.codes) {
        std::vector<const PyCell*> users;
        for (const auto& [position, cell] : parts_.index.cells()) {
            if (cell.may_call(code)) {
                users.push_back(&cell);
            }
        }
        std::map<kernel::CallKey, std::vector<Position>> by_call;
        for (const auto* cell : count.later < users.size() ? std::span(users) : std::span<const PyCell*>()) {
            const auto trace = cell->formula.is_array ? Trace::of(parts_.sheets, parts_.answers, *cell) : Trace{};
            if (const auto* step = trace.outermost(*cell)) {
                by_call[step->key].push_back(cell->position());
            } else if (cell->formula.is_array) {
                due.insert(cell->position());
            }
        }
        for (const auto& [key, cells] : by_call) {
            const auto made = early.keys.find(key);
            if (made == early.keys.end() || std::max(made->second.early, made->second.later) < cells.size()) {
                due.insert(cells.begin(), cells.end());
            }
        }
    }
    return due;
}

bool Renewals::shows_stale_handle(const PyCell& cell) const {
    if (!cell.may_show_handle() || cell.text.is_one_call) {
        return false;
    }
    const auto text = parts_.sheets.shown(cell.position()).text;
    return text && parts_.runner.is_stale_handle(*text) && !parts_.saved.is_saved_handle(*text);
}

void Renewals::renew() {
    const bool is_on_hold = parts_.calculation.is_on_hold();
    if (!is_on_hold) {
        outdated_.merge(computed_too_early(parts_.calculation.take_early_calls()));
    }
    std::vector<PyCell*> due;
    for (auto& [position, cell] : parts_.index.cells()) {
        if (!is_on_hold && (outdated_.contains(position) || reads_reformatted_cells(cell))) {
            due.push_back(&cell);
        }
    }
    outdated_.clear();
    reformatted_.clear();
    const auto enter = [&](PyCell& cell) {
        if (!parts_.sheets.is_frozen(cell.formula)) {
            parts_.host.contain(
                [&] { entries_.enter(cell, cell.formula, Entries::Giving::nothing, {}, Entries::Waiting::allowed); });
        }
    };
    // Renewing one handle computes those that are made from it.
    for (auto& [position, cell] : parts_.index.cells()) {
        if (shows_stale_handle(cell)) {
            enter(cell);
        }
    }
    for (auto* cell : due) {
        enter(*cell);
    }
    if (!is_on_hold && std::exchange(are_readers_of_arrays_stale_, false)) {
        enter_arrays();
    }
}

void Renewals::enter_arrays() {
    for (auto& [position, cell] : parts_.index.cells()) {
        if (cell.formula.is_array && cell.runs_code() && !parts_.sheets.is_frozen(cell.formula)) {
            parts_.index.forget_unless_current(cell);
            parts_.host.contain([&, &own = cell] {
                entries_.enter(own, own.formula, Entries::Giving::own_answers, {}, Entries::Waiting::allowed);
            });
        }
    }
}

void Renewals::end_round() {
    typed_reads_.clear();
    reformatted_.clear();
    outdated_.clear();
}

} // namespace pyforcalc::engine
