#pragma once

// Calls of the initialization script's functions. GROSS(A2;1) is stored as PY.CALL("gross";PY.AT(A2);1).

#include "formula/xl_reference.hpp"

namespace pyforcalc::formula {

// The formula with PY.CALL in place of each of these functions, whatever the case of their letters.
std::u16string with_functions_called(std::u16string_view formula, const std::vector<std::u16string>& functions);
struct CellArgument {
    std::u16string_view function;
    std::size_t index = 0;
    std::u16string_view address;
};
// Whether the function wants more of the cell than the value that Calc passes.
using NeedsPlace = std::function<bool(const CellArgument&)>;
// With PY.AT around each of PY.CALL's arguments that is just a reference, so that Python gets types and blanks. That
// takes time, so one cell gets none unless it needs one or has one already.
std::u16string with_places_passed(std::u16string_view formula, const KnownNames& known,
                                  const NeedsPlace& needs_place = {});
// The reverse of that.
std::u16string without_places_passed(std::u16string_view formula);

} // namespace pyforcalc::formula
