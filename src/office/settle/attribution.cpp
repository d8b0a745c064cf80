#include "office/settle/attribution.hpp"

#include "office/error_codes.hpp"
#include "office/settle/obstacles.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::calc {

std::vector<kernel::AnsweredCall> probe(const Document& document, Evaluator& evaluator, const PythonCell& cell,
                                        const std::function<kernel::OutcomePtr(kernel::CallKey)>& prefer,
                                        const std::function<void(const codec::Call&)>& observe) {
    // An earlier probe may have left its precedents out of date, and their calls are not this cell's.
    std::ignore = document.error_at(cell.position());
    std::vector<kernel::AnsweredCall> calls;
    const auto preset = [&](kernel::CodeId, kernel::CallKey key) {
        const auto preferred = prefer ? prefer(key) : nullptr;
        return preferred ? preferred : evaluator.latest_outcome(key);
    };
    evaluator.replay({.preset = preset, .calls = &calls, .observe = observe}, [&] {
        document.enter(cell.formula);
        document.compute(cell.position());
    });
    return calls;
}

Attribution::Attribution(const Document& document, Evaluator& evaluator, Sightings sightings,
                         const std::vector<PythonCell>& cells)
    : document_(document), evaluator_(evaluator), sightings_(std::move(sightings)),
      rounds_values_(document.rounds_values()) {
    for (const auto& cell : cells) {
        for (const auto& code : cell.codes) {
            ++uses_[code];
        }
    }
}

std::vector<const Sightings::OfCode*> Attribution::sightings_for(std::optional<kernel::CodeId> code) const {
    std::vector<const Sightings::OfCode*> found;
    if (!code) {
        for (const auto& [any_code, of_code] : sightings_.by_code()) {
            found.push_back(&of_code);
        }
    } else if (const auto of_code = sightings_.by_code().find(*code); of_code != sightings_.by_code().end()) {
        found.push_back(&of_code->second);
    }
    return found;
}

std::vector<const Sighting*> Attribution::candidates(const PythonCell& cell) const {
    const auto of_codes = sightings_for(cell.codes.back());
    if (of_codes.empty()) {
        return {};
    }
    std::vector<const Sighting*> found;
    const auto add = [&](const std::vector<Sighting>& alike) {
        std::ranges::transform(alike, std::back_inserter(found), [](const auto& sighting) { return &sighting; });
    };
    const auto face = face_at(document_, cell.position());
    for (const auto* of_code : of_codes) {
        if (const auto alike = of_code->by_face.find(face); alike != of_code->by_face.end()) {
            add(alike->second);
        } else if (rounds_values_) {
            std::ranges::for_each(std::views::values(of_code->by_face), add);
        }
    }
    return found;
}

bool Attribution::is_beyond_doubt(const PythonCell& cell, const std::vector<const Sighting*>& candidates) const {
    // An error may also be one that Calc made without calling us.
    if (candidates.empty() || !candidates.back()->call.outcome || !cell.codes.back() || rounds_values_ ||
        document_.error_at(cell.position()) != 0) {
        return false;
    }
    const bool is_only_use = uses_.at(cell.codes.back()) == 1 && !uses_.contains(std::nullopt);
    const auto& summary = candidates.back()->summary;
    const bool any_will_do =
        !cell.formula.is_array && summary.is_single_value() &&
        std::ranges::all_of(candidates, [&](const Sighting* other) { return other->summary == summary; });
    return is_only_use || any_will_do;
}

Sighting Attribution::result_of(const PythonCell& cell, const std::vector<const Sighting*>& candidates) {
    const bool has_guess = !candidates.empty() && candidates.back()->call.outcome;
    if (is_beyond_doubt(cell, candidates) || (has_guess && is_frozen(document_, cell.formula))) {
        return *candidates.back();
    }
    auto call = probe_outermost(cell, candidates);
    const auto summary = Summary::of(call.outcome->result);
    return {.call = std::move(call), .summary = summary};
}

kernel::AnsweredCall Attribution::probe_outermost(const PythonCell& cell,
                                                  const std::vector<const Sighting*>& candidates) {
    // Cells with the same call but their own results, such as random ones, each get one of them.
    const auto claim = [&](kernel::CallKey key) -> kernel::OutcomePtr {
        for (const auto* candidate : std::views::reverse(candidates)) {
            if (candidate->call.key == key && claimed_.insert(candidate).second) {
                return candidate->call.outcome;
            }
        }
        return nullptr;
    };
    const auto calls = probe(document_, evaluator_, cell, claim);
    const auto error = document_.error_at(cell.position());
    const auto shown_error = codec::Cell::of_error(error_of_calc_code(error));
    if (!calls.empty() && (error == 0 || codec::first_shown(calls.back().outcome->result) == shown_error)) {
        return calls.back();
    }
    return {.key = {}, .outcome = std::make_shared<const kernel::Outcome>(codec::Grid::of_one(shown_error))};
}

bool Attribution::may_have_given_mixed(std::optional<kernel::CodeId> code) const {
    if (code) {
        return std::ranges::any_of(sightings_for(code), &Sightings::OfCode::has_mixed);
    }
    return std::ranges::any_of(sightings_.by_code(),
                               [&](const auto& item) { return item.second.has_mixed && !uses_.contains(item.first); });
}

} // namespace pyforcalc::calc
