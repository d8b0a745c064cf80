#pragma once

// The names that other programs write for our functions. Formulas are in the API's syntax.

#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::formula {

struct ForeignCall {
    std::size_t start = 0;
    std::u16string_view name; // a part of the formula
    std::u16string_view own_name;
    bool is_librepy = false;
};

// In order, leaving out whatever is inside a string or a quoted name.
std::vector<ForeignCall> foreign_calls(std::u16string_view formula);

// Whether it calls a function that is named like ours but isn't: ORG.OTHER.PY, or a PY that Calc didn't recognize.
bool calls_other_python(std::u16string_view formula);

// The formula with our names for these calls, and nothing else changed.
std::u16string with_own_names(std::u16string_view formula, const std::vector<ForeignCall>& calls);

// True if the formula is this call and nothing more.
bool is_whole_formula(std::u16string_view formula, const ForeignCall& call);

// Excel saves the name of a function that it doesn't know with _xludf. before it.
std::u16string_view without_unknown_prefix(std::u16string_view function);

} // namespace pyforcalc::formula
