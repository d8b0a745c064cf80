#include "office/settle/code_habits.hpp"

#include <algorithm>
#include <ranges>

namespace pyforcalc::calc {

void CodeHabits::learn(const Sightings& sightings, const std::vector<PythonCell>& cells) {
    // Formulas that build their code from text can make any number of them.
    constexpr std::size_t most_codes = 100'000;
    if (is_plain_.size() > most_codes) {
        is_plain_.clear();
    }
    for (const auto& [code, of_code] : sightings.by_code()) {
        is_plain_.try_emplace(code, true).first->second &= of_code.are_all_plain;
    }
    // A copy of a spill is an array, whatever it gives.
    for (const auto& cell : cells) {
        if (const auto code = cell.is_spill() ? cell.codes.back() : std::nullopt) {
            is_plain_[*code] = false;
        }
    }
}

bool CodeHabits::expects(kernel::CodeId code, const Sightings::OfCode& of_code) const {
    const auto habit = is_plain_.find(code);
    return of_code.are_all_plain && habit != is_plain_.end() && habit->second;
}

bool CodeHabits::expects(const Sightings& sightings) const {
    return std::ranges::all_of(sightings.by_code(),
                               [&](const auto& sighted) { return expects(sighted.first, sighted.second); });
}

bool CodeHabits::is_familiar_with(const Sightings& sightings) const {
    return std::ranges::all_of(sightings.by_code(), [&](const auto& sighted) {
        return is_plain_.contains(sighted.first) &&
               std::ranges::none_of(sighted.second.by_face | std::views::values | std::views::join,
                                    [](const Sighting& sighting) { return sighting.summary.is_picture; });
    });
}

bool CodeHabits::finds_in_place(const Document& document, Evaluator& evaluator, Spiller& spiller,
                                const std::vector<PythonCell>& cells) const {
    const Attribution attribution(document, evaluator, evaluator.sightings(), cells);
    const auto& by_code = evaluator.sightings().by_code();
    const bool has_mixed = std::ranges::any_of(std::views::values(by_code), &Sightings::OfCode::has_mixed);
    std::set<std::pair<kernel::CodeId, Face>> shown;
    for (const auto& cell : cells) {
        // An inner call may have to be split.
        if (has_mixed && cell.codes.size() > (cell.text.is_one_call ? 1U : 0U)) {
            return false;
        }
        if (!cell.text.is_one_call) {
            continue;
        }
        for (const auto* candidate : attribution.candidates(cell)) {
            if (!spiller.suits(cell, *candidate)) {
                return false;
            }
            shown.emplace(candidate->call.code, face_of(candidate->call.outcome->result));
        }
    }
    return std::ranges::all_of(by_code, [&](const auto& sighted) {
        return expects(sighted.first, sighted.second) ||
               std::ranges::all_of(std::views::keys(sighted.second.by_face),
                                   [&](Face face) { return shown.contains({sighted.first, face}); });
    });
}

} // namespace pyforcalc::calc
