#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pyforcalc::formula {

struct SpelledFormula {
    std::u16string text;
    bool names_other_file = false;
};

// An English formula, written for Calc or for Excel, as Calc's parser needs it: with `;`, `Sheet.A1`, and strings that
// it can hold. Throws std::invalid_argument, with just the cause, for what that parser would silently cut or complete.
SpelledFormula spell_for_calc(std::u16string_view formula, const std::function<bool(std::u16string_view)>& is_sheet);

} // namespace pyforcalc::formula
