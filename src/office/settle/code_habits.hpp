#pragma once

#include "office/settle/attribution.hpp"
#include "office/settle/spiller.hpp"

#include <unordered_map>

namespace pyforcalc::calc {

// Which code has only ever given plain single values. Its cells are seldom worth looking for.
class CodeHabits {
public:
    void learn(const Sightings& sightings, const std::vector<PythonCell>& cells);
    // True if each is a plain value from such code.
    [[nodiscard]] bool expects(const Sightings& sightings) const;
    // True if each is from code that has run before, and none is a picture.
    [[nodiscard]] bool is_familiar_with(const Sightings& sightings) const;
    // True if `cells` already have the size and formats for whatever they may have been given, and each sighting that
    // isn't expected shows in one of them.
    [[nodiscard]] bool finds_in_place(const Document& document, Evaluator& evaluator, Spiller& spiller,
                                      const std::vector<PythonCell>& cells) const;

private:
    [[nodiscard]] bool expects(kernel::CodeId code, const Sightings::OfCode& of_code) const;

    std::unordered_map<kernel::CodeId, bool> is_plain_;
};

} // namespace pyforcalc::calc
