#include "office/settle/spiller.hpp"

#include "office/settle/obstacles.hpp"
#include "office/strings.hpp"

namespace pyforcalc::calc {
namespace {

bool is_error(const Sighting& result) {
    return codec::first_shown(result.call.outcome->result).type == codec::CellType::error;
}

} // namespace

Formula Spiller::plain_form(const PythonCell& cell) const {
    if (!cell.formula.is_array) {
        return cell.formula;
    }
    const bool keeps_mark = !spills_are_enabled_ && cell.is_spill();
    return {.block = {.first = cell.position()},
            .text = restyled(cell.formula.text, cell.text.calls.back(), keeps_mark, false)};
}

Formula Spiller::formula_for(const PythonCell& cell, const Summary& summary) const {
    const auto& call = cell.text.calls.back();
    if (cell.may_spill() && summary.shape.cells() == 1) {
        return plain_form(cell);
    }
    const bool split = call.is_split || summary.contents.is_mixed();
    if (cell.may_spill() && !spills_are_enabled_ && !call.has_spill_mark) {
        // Even the first text of a mixed table compares wrongly unless the call is split.
        return {.block = cell.formula.block, .text = restyled(cell.formula.text, call, false, split)};
    }
    return {.block = cell.may_spill() ? block_for(cell.position(), summary.shape) : cell.formula.block,
            .text = restyled(cell.formula.text, call, cell.may_spill(), split),
            .is_array = true};
}

bool Spiller::suits(const PythonCell& cell, const Sighting& result) {
    return result.call.outcome && formula_for(cell, result.summary) == cell.formula &&
           plan_formats(cell.formula.block, result).empty();
}

void Spiller::fit(PythonCell& cell, const Sighting& result, bool gives_up) {
    const bool was_blocked = blocked_.contains(cell.position());
    blocked_.remove(cell.position());
    volatile_results_.erase(cell.position());
    const auto wanted = formula_for(cell, result.summary);
    if (wanted.block != cell.formula.block) {
        const bool needs_room = wanted.is_array || is_frozen(document_, cell.formula);
        if (const auto obstacle =
                needs_room ? find_obstacle(document_, cell.formula.block, wanted.block) : std::nullopt) {
            block(cell, result, *obstacle, false);
            return;
        }
        // A spill over its own input fails, shrinks and grows again; it gives up on the way up.
        if (gives_up && (wanted.is_array || !is_error(result))) {
            block(cell, result, "its size changes with each calculation, or it would cover its own input", true);
            return;
        }
    }
    const bool is_volatile = cell.is_volatile_by_itself();
    // PY.RANGE reads types from formats, but only an entry tells Calc to compute it again.
    const bool needs_entry = was_blocked || wanted != cell.formula ||
                             (!plan_formats(cell.formula.block, result).empty() && may_enter_for_a_format());
    if (needs_entry && !is_frozen(document_, cell.formula)) {
        const auto same_result = [&](kernel::CodeId, kernel::CallKey key) {
            return is_volatile || key == result.call.key ? result.call.outcome : nullptr;
        };
        // Once it is entered, a format on its first cell would spread over the others (see Document::enter).
        if (wanted.is_array && codec::first_shown(result.call.outcome->result).type > codec::CellType::number) {
            make(plan_formats(wanted.block, result));
        }
        rewrite(cell, wanted, {.changes_values = true, .preset = same_result});
    }
    make(plan_formats(cell.formula.block, result));
    if (is_volatile) {
        volatile_results_.emplace(cell.position(), result.call.outcome);
    }
}

// Each entry in a filled column takes Calc as long as the column is.
bool Spiller::may_enter_for_a_format() {
    constexpr std::size_t most_entries = 100;
    has_unannounced_formats_ |= ++entries_for_formats_ > most_entries;
    return entries_for_formats_ <= most_entries;
}

void Spiller::restore_volatile_results() {
    for (const auto& [position, outcome] : volatile_results_) {
        // It has no precedents, so the only call is its own.
        const auto same_result = [kept = outcome](kernel::CodeId, kernel::CallKey) { return kept; };
        evaluator_.replay({.preset = same_result}, [&, cell = position] { std::ignore = document_.error_at(cell); });
    }
}

void Spiller::block(PythonCell& cell, const Sighting& result, const std::string& obstacle, bool is_unsteady) {
    if (is_frozen(document_, cell.formula)) {
        // It can't be entered again, but it can be computed again along with everything else.
        frozen_calls_.insert(result.call.key);
        const auto refuse = [&](kernel::CodeId, kernel::CallKey key) {
            return frozen_calls_.contains(key) ? ref_error() : nullptr;
        };
        evaluator_.replay({.preset = refuse}, [&] { document_.calculate_all(); });
    } else {
        // By code, because volatile arguments change the key. Precedents go first, since they may share the code.
        std::ignore = document_.error_at(cell.position());
        const auto refuse = [&](kernel::CodeId code, kernel::CallKey) {
            return code == result.call.code ? ref_error() : nullptr;
        };
        rewrite(cell, plain_form(cell), {.changes_values = true, .preset = refuse});
    }
    blocked_.add(document_, cell.position(), result, obstacle, is_unsteady);
}

void Spiller::split_inner_calls(PythonCell& cell, const std::function<bool(std::optional<kernel::CodeId>)>& is_mixed) {
    std::u16string text(cell.formula.text);
    auto calls = cell.text.calls;
    for (std::size_t index = 0; index + (cell.text.is_one_call ? 1 : 0) < calls.size(); ++index) {
        const auto& call = calls[index];
        if (!call.is_split && !call.text_is_moot && !call.gives_handle && is_mixed(cell.codes[index])) {
            text = with_call_split(text, call);
            calls = FormulaText::parse(text).calls;
        }
    }
    if (text != cell.formula.text && !is_frozen(document_, cell.formula)) {
        auto formula = cell.formula;
        formula.text = text;
        rewrite(cell, formula, {.changes_values = true});
    }
}

void Spiller::rewrite(PythonCell& cell, const Formula& formula, const Replay& how) {
    const auto before = cell.formula;
    evaluator_.replay(how, [&] {
        document_.replace(before, formula);
        if (!cell.is_volatile_by_itself()) { // it may read one that is
            restore_volatile_results();
        }
        document_.compute(formula.block.first);
    });
    // As Calc spells it, which is what Undo will find.
    const auto after = document_.formula_at(formula.block.first);
    if (!after || after->block != formula.block) {
        document_.enter(before);
        throw std::runtime_error("Calc refused to resize the formula in " + document_.name_of(before.block));
    }
    cell = PythonCell::of(document_, *after);
    if (*after != before) {
        changes_.emplace_back(FormulaChange{.before = before, .after = *after});
    }
    for (const auto& vacated : before.block.beyond(formula.block)) {
        make(formats_.plan(vacated, nullptr));
    }
}

std::vector<Change> Spiller::plan_formats(const Block& block, const Sighting& result) {
    // An error or a blank passes soon, and says nothing about the cell's type.
    if (result.summary.shape.cells() == 1 && !codec::first_shown(result.call.outcome->result).is_numeric()) {
        return {};
    }
    return formats_.plan(block, result.summary.is_typed() ? &result.call.outcome->result : nullptr);
}

void Spiller::make(const std::vector<Change>& changes) {
    for (const auto& change : changes) {
        make_change(document_, change);
        changes_.push_back(change);
    }
}

} // namespace pyforcalc::calc
