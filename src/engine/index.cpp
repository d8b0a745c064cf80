#include "engine/index.hpp"

#include "contract/contract.hpp"
#include "engine/error_codes.hpp"

#include <algorithm>

namespace pyforcalc::engine {

PyCell* Index::find(const Position& position) {
    const auto found = cells_.find(position);
    return found == cells_.end() ? nullptr : &found->second;
}

PyCell& Index::add(PyFormula formula) {
    uses_.clear();
    const auto position = formula.position();
    auto* cell = find(position);
    if (cell == nullptr) {
        cell = &cells_.emplace_hint(cells_.end(), position, std::move(formula))->second;
    } else {
        static_cast<PyFormula&>(*cell) = std::move(formula);
    }
    // A copy of a spill is an array, whatever it gives.
    if (const auto code = cell->is_spill() ? cell->codes.back() : std::nullopt) {
        answers_.note_not_plain(*code);
    }
    return *cell;
}

void Index::read(const std::vector<Block>& blocks) {
    for (auto& formula : python_formulas(sheets_, blocks)) {
        add(std::move(formula));
    }
}

void Index::read_all() {
    read(sheets_.used_blocks());
    is_complete_ = true;
}

void Index::read_codes() {
    uses_.clear();
    std::map<std::pair<std::int32_t, std::u16string_view>, std::optional<CodeId>> known;
    for (auto& [position, cell] : cells_) {
        for (std::size_t call = 0; call < cell.codes.size(); ++call) {
            const auto& argument = cell.text.calls[call].code_argument;
            if (argument.starts_with(u'"') || literal_of(argument)) {
                continue;
            }
            const auto [code, is_new] = known.try_emplace({position.sheet, argument});
            if (const auto text = is_new ? sheets_.code_in(position.sheet, argument) : std::nullopt) {
                code->second = id_of_code(*text);
            }
            cell.codes[call] = code->second;
            if (cell.is_spill() && code->second) {
                answers_.note_not_plain(*code->second);
            }
        }
    }
}

bool Index::follow_edits() {
    std::vector<std::pair<PyCell, Watch>> changed;
    for (auto watch = watches_.begin(); watch != watches_.end();) {
        const auto& [position, watched] = *watch;
        if (watched.cell->position() == position && !watched.cell->is_edited()) {
            ++watch;
            continue;
        }
        changed.emplace_back(std::move(cells_.extract(position).mapped()), std::move(watch->second));
        watch = watches_.erase(watch);
    }
    for (auto& [cell, watch] : changed) {
        const auto position = watch.cell->position();
        auto formula = sheets_.formula_at(position);
        const bool is_there = formula && formula->block.first == position;
        auto parsed = is_there ? std::optional(PyFormula::of(std::move(*formula))) : std::nullopt;
        const auto may_be_same = [](const auto& now, const auto& before) { return !now || now == before; };
        if (!parsed || !std::ranges::equal(parsed->codes, cell.codes, may_be_same) || find(position) != nullptr) {
            codes_of_deleted_.insert(cell.codes.begin(), cell.codes.end());
        }
        if (!parsed || !parsed->text.calls_us || parsed->text.is_one_call != cell.text.is_one_call) {
            continue;
        }
        // A deleted cell's watch stays in place, and can't be told from that of a like formula which has moved there.
        if (auto* other = find(position)) {
            *other = PyCell(std::move(*parsed));
            other->task = other->text.is_one_call ? PyCell::Task::find_answer : PyCell::Task::none;
            continue;
        }
        // Perhaps only its references have followed their cells, and it still shows what it did.
        if (parsed->formula.text != cell.formula.text) {
            cell.picture.reset();
            cell.task = cell.obstacle || cell.task != PyCell::Task::none ? PyCell::Task::find_answer : cell.task;
            cell.known_as_of = 0;
        }
        static_cast<PyFormula&>(cell) = std::move(*parsed);
        watch.cell = sheets_.track({.first = position});
        cells_.emplace(position, std::move(cell));
        watches_.emplace(position, std::move(watch));
    }
    return !changed.empty();
}

bool Index::follow_errors(bool may_read_arrays) {
    for (const auto& [position, cell] : cells_) {
        if (cell.is_spill() && !watches_.contains(position)) {
            watch_over(position);
        }
    }
    bool has_changed = false;
    for (auto& [position, watch] : watches_) {
        auto& cell = cells_.at(position);
        if (cell.formula.is_array && !may_read_arrays) {
            continue;
        }
        const auto error = watch.cell->error();
        if (std::exchange(watch.error, error).value_or(0) == error) {
            continue;
        }
        has_changed = true;
        if (cell.obstacle || (cell.is_spill() && error != 0)) {
            cell.task = PyCell::Task::find_answer;
        }
        if (error != calc_code_of(codec::CellError::ref)) {
            cell.obstacle.reset();
        }
    }
    return has_changed;
}

std::vector<Position> Index::take_moved_addresses() {
    std::vector<Position> moved;
    for (auto& [position, watch] : watches_) {
        if (std::ranges::any_of(watch.ranges, [](const auto& range) { return range.cells->name() != range.name; })) {
            moved.push_back(position);
            watch.ranges.clear();
        }
    }
    return moved;
}

void Index::note_computed(const PyCell& cell, const Shown& shown) {
    watch_over(cell.position()).error = shown.error;
}

Index::Watch& Index::watch_over(const Position& position) {
    auto& watch = watches_[position];
    if (!watch.cell) {
        watch.cell = sheets_.track({.first = position});
    }
    return watch;
}

void Index::note_entered(PyCell& cell) {
    const auto position = cell.position();
    cell.formula = sheets_.formula_at(position).value();
    cell.text = FormulaText::parse(cell.formula.text);
    watches_[position].cell = sheets_.track({.first = position});
}

bool Index::shows_address(const PyCell& cell, const std::function<bool()>& script_reads_addresses) const {
    const auto reads_address = [&](const CallSite& call) {
        const auto code = written_code(sheets_, cell, call);
        return script_reads_addresses() || !code || code->find(u"address") != std::u16string::npos;
    };
    return !cell.text.typed_ranges.empty() &&
           (cell.text.calls.empty() || std::ranges::any_of(cell.text.calls, reads_address));
}

void Index::prune(const std::function<bool()>& script_reads_addresses) {
    uses_.clear();
    is_complete_ = false;
    if (answers_.fresh().empty()) {
        codes_of_deleted_.clear();
    }
    for (auto next = cells_.begin(); next != cells_.end();) {
        auto& [position, cell] = *next;
        if (!is_current(cell) && !cell.obstacle && cell.task == PyCell::Task::none) {
            cell.forget_answers();
            cell.is_explained = false;
        }
        const bool has_address = shows_address(cell, script_reads_addresses);
        const bool holds_handle = cell.may_show_handle() && !cell.text.is_one_call;
        if (!cell.is_spill() && !cell.obstacle && !cell.has_picture && !holds_handle && !has_address &&
            !cell.is_explained && cell.task == PyCell::Task::none) {
            watches_.erase(position);
            next = cells_.erase(next);
            continue;
        }
        auto& watch = watch_over(position);
        if (has_address && watch.ranges.empty()) {
            for (const auto& argument : cell.text.typed_ranges) {
                if (const auto block = sheets_.block_in(position.sheet, argument)) {
                    watch.ranges.push_back({.cells = sheets_.track(*block), .name = sheets_.name_of(*block)});
                }
            }
        }
        ++next;
    }
    PYFORCALC_INVARIANT(agrees_with_sheets());
}

bool Index::is_current(const PyCell& cell) const {
    const auto has_no_news = [&](const std::optional<CodeId>& code) {
        return (code ? answers_.of_code(*code).last_unowned : answers_.last_unowned()) < cell.known_as_of;
    };
    return std::ranges::all_of(cell.codes, has_no_news) && (!cell.name_runs_code || has_no_news(std::nullopt));
}

bool Index::is_only_user(const PyCell& cell) {
    if (uses_.empty()) {
        for (const auto& [position, other] : cells_) {
            for (const auto& code : other.codes) {
                ++uses_[code];
            }
            uses_[std::nullopt] += other.name_runs_code ? 1 : 0;
        }
    }
    return is_complete_ && cell.text.is_one_call && cell.codes.back() && uses_[cell.codes.back()] == 1 &&
           uses_[std::nullopt] == 0 && !codes_of_deleted_.contains(cell.codes.back());
}

void Index::forget_unless_current(PyCell& cell) const {
    if (!cell.obstacle && !is_current(cell)) {
        cell.forget_answers();
    }
}

std::vector<Position> Index::spills_calling(CodeId code, bool adds_unknown_code) const {
    std::vector<Position> spills;
    for (const auto& [position, cell] : cells_) {
        if (cell.is_spill() && (cell.codes.back() ? cell.codes.back() == code : adds_unknown_code)) {
            const auto watch = watches_.find(position);
            spills.push_back(watch != watches_.end() ? watch->second.cell->position() : position);
        }
    }
    return spills;
}

bool Index::agrees_with_sheets() const {
    return cells_.size() == watches_.size() && std::ranges::all_of(cells_, [&](const auto& item) {
               const auto& [position, cell] = item;
               const auto formula = sheets_.formula_at(position);
               return cell.position() == position && watches_.at(position).cell->position() == position && formula &&
                      formula->text == cell.formula.text && (!cell.obstacle || cell.answer);
           });
}

} // namespace pyforcalc::engine
