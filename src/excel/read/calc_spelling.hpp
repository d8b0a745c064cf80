#pragma once

// What ordinary formulas have that Calc doesn't understand: ANCHORARRAY, _FV, _DF_name, and a table's part in single
// brackets, as in Sales[#All].

#include "formula/xl_reference.hpp"

#include <set>

namespace pyforcalc::excel {

// These two take the file's text of a formula, or Calc's.
bool needs_respelling(std::u16string_view text);
std::vector<std::u16string> field_names_in(std::u16string_view text);

// Takes Calc's text, whose references are right for each cell of a shared formula.
std::u16string respelled_for_calc(std::u16string_view text, const std::set<std::u16string>& field_names,
                                  const formula::KnownNames& known);

} // namespace pyforcalc::excel
