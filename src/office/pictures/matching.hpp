#pragma once

// Finds each picture's formula again, after whatever the user has done to the sheet.

#include "office/pictures/label.hpp"

#include <map>

namespace pyforcalc::calc {

struct PictureClue {
    PictureLabel label;
    Position anchor;                 // now
    std::optional<Position> tracked; // where Calc has moved the owner, if we were watching

    // Where the owner is if it has moved as the anchor has.
    [[nodiscard]] Position followed() const;
};

// One sheet's Python formulas, in order, by the digest of their code.
using FormulasByCode = std::map<std::int32_t, std::vector<Position>>;

// The owner of each picture, if it has one. No two share an owner; of equal claims, the earlier wins.
std::vector<std::optional<Position>> match_pictures(const std::vector<PictureClue>& pictures,
                                                    const FormulasByCode& formulas);

} // namespace pyforcalc::calc
