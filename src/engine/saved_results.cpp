#include "engine/saved_results.hpp"

#include "engine/override.hpp"
#include "kernel/handle_text.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::engine {

// The tracker of a deleted cell stays where it was, but has no name any more.
bool SavedResults::is_at(const Kept& kept, const Position& cell) {
    return kept.cell->position() == cell && !kept.cell->name().empty();
}

OutcomePtr SavedResults::instead_of(CodeId code, kernel::CallKey key, const kernel::Outcome& outcome,
                                    std::optional<Position> cell) {
    const auto* failure = std::get_if<codec::Failure>(&outcome.result);
    const bool is_lack = failure != nullptr && Lack::of(failure->message);
    has_met_a_lack_ |= is_lack;
    const auto offer =
        std::ranges::find_if(offers_, [&](const Offer& each) { return each.code.value_or(code) == code; });
    if (cell && cell == offered_to_ && offer != offers_.end()) {
        has_taken_an_offer_ |= is_lack && keep(*cell, code, key, std::move(offer->result));
        offers_.erase(offer);
    }
    const auto call = calls_.find(key);
    if (call == calls_.end() || runner_.initialization_script() != script_) {
        return nullptr;
    }
    auto& [kept, needs_its_cell] = call->second;
    const auto own = std::ranges::find_if(kept, [&](const Kept& each) { return !cell || is_at(each, *cell); });
    needs_its_cell |= is_lack && own == kept.end();
    if (is_lack && !cell) {
        unchecked_.insert(code);
    }
    if (own == kept.end() || (is_lack && !cell && needs_its_cell)) {
        return nullptr;
    }
    OutcomePtr given;
    if (is_lack) {
        // The remarks keep a Python cell's links as they are.
        given = std::make_shared<const kernel::Outcome>(
            kernel::Outcome{.result = own->outcome->result,
                            .remarks = outcome.remarks,
                            .stands_in_for = std::make_shared<const codec::Failure>(*failure)});
    }
    for (auto& each : std::ranges::subrange(own, cell ? std::next(own) : kept.end())) {
        each.is_shown = is_lack;
        each.outcome = given ? given : each.outcome;
    }
    return given;
}

bool SavedResults::is_in(const codec::Call& call) const {
    return !handles_.empty() && std::ranges::any_of(call.arguments, [&](const auto& argument) {
        const auto* range = std::get_if<codec::CalcRange>(&argument);
        return range != nullptr && range->grid.shape().cells() == 1 && is_saved_handle(range->grid.at(0).text);
    });
}

bool SavedResults::offering(const Position& cell, std::vector<Offer> offers, const std::function<void()>& work) {
    const Override<std::optional<Position>> taker(offered_to_, cell);
    const Override offered(offers_, std::move(offers));
    has_taken_an_offer_ = false;
    work();
    return has_taken_an_offer_;
}

bool SavedResults::keep(const Position& cell, CodeId code, kernel::CallKey key, codec::Result result) {
    if (calls_.empty()) {
        script_ = runner_.initialization_script();
    }
    auto& [kept, needs_its_cell] = calls_[key];
    if (std::ranges::any_of(kept, [&](const Kept& each) { return is_at(each, cell); })) {
        return false;
    }
    if (const auto text = codec::first_shown(result).text; kernel::handle_id_in(text)) {
        handles_.emplace(text);
    }
    needs_its_cell |= !kept.empty() && kept.front().outcome->result != result;
    kept.push_back({.cell = sheets_.track({.first = cell}),
                    .code = code,
                    .outcome = std::make_shared<const kernel::Outcome>(std::move(result))});
    return true;
}

bool SavedResults::suits(const Position& cell, kernel::CallKey key) const {
    const auto call = calls_.find(key);
    if (call == calls_.end()) {
        return true;
    }
    const bool has_its_own =
        std::ranges::any_of(call->second.kept, [&](const Kept& each) { return is_at(each, cell); });
    return has_its_own != call->second.needs_its_cell;
}

void SavedResults::forget(const Position& cell) {
    for (auto& call : std::views::values(calls_)) {
        std::erase_if(call.kept, [&](const Kept& each) { return is_at(each, cell); });
    }
    std::erase_if(calls_, [](const auto& call) { return call.second.kept.empty(); });
}

void SavedResults::forget_picture(const Position& cell) {
    const auto has_image = [&](const Kept& each) {
        return std::holds_alternative<codec::Image>(each.outcome->result) && is_at(each, cell);
    };
    if (std::ranges::none_of(std::views::values(calls_),
                             [&](const OfCall& call) { return std::ranges::any_of(call.kept, has_image); })) {
        forget(cell);
    }
}

void SavedResults::note_none_shown() {
    for (auto& call : std::views::values(calls_)) {
        std::ranges::for_each(call.kept, [](Kept& each) { each.is_shown = false; });
    }
}

// No call tells of a cell that was deleted or typed over, or that went on to another call.
bool SavedResults::still_shows(const Kept& kept) const {
    const auto position = kept.cell->position();
    auto formula = kept.is_shown && is_at(kept, position) ? sheets_.formula_at(position) : std::nullopt;
    if (!formula || formula->block.first != position) {
        return false;
    }
    const auto cell = PyFormula::of(std::move(*formula));
    const auto shown = sheets_.shown(position);
    const bool is_outermost = cell.text.is_one_call && cell.codes.back().value_or(kept.code) == kept.code;
    const bool has_its_face = face_of(shown) == face_of(codec::first_shown(kept.outcome->result));
    return kept.is_shown && cell.may_call(kept.code) &&
           (is_outermost && !sheets_.rounds_values() ? has_its_face : shown.error == 0);
}

std::map<Position, codec::Failure> SavedResults::reasons() const {
    std::map<Position, codec::Failure> found;
    for (const auto& call : std::views::values(calls_)) {
        for (const auto& kept : call.kept) {
            if (still_shows(kept)) {
                found.emplace(kept.cell->position(), *kept.outcome->stands_in_for);
            }
        }
    }
    return found;
}

std::optional<codec::Failure> SavedResults::reason_at(const Position& cell) const {
    for (const auto& call : std::views::values(calls_)) {
        for (const auto& kept : call.kept) {
            if (kept.cell->position() == cell && still_shows(kept)) {
                return *kept.outcome->stands_in_for;
            }
        }
    }
    return std::nullopt;
}

std::set<Lack> SavedResults::lacks() const {
    std::set<Lack> found;
    for (const auto& call : std::views::values(calls_)) {
        for (const auto& kept : call.kept) {
            const auto lack = kept.is_shown ? Lack::of(kept.outcome->stands_in_for->message) : std::nullopt;
            if (lack && !found.contains(*lack) && still_shows(kept)) {
                found.insert(*lack);
            }
        }
    }
    return found;
}

} // namespace pyforcalc::engine
