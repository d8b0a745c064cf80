#include "calc/settle/code_habits.hpp"

#include <algorithm>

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

bool CodeHabits::expects(const Sightings& sightings) const {
    return std::ranges::all_of(sightings.by_code(), [&](const auto& sighted) {
        const auto habit = is_plain_.find(sighted.first);
        return sighted.second.are_all_plain && habit != is_plain_.end() && habit->second;
    });
}

} // namespace pyforcalc::calc
