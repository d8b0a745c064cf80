#pragma once

// What Calc passes to a function, as codec values. Everything throws kernel::Refusal.

#include "codec/envelopes.hpp"
#include "office/uno.hpp"

#include <com/sun/star/beans/XPropertySet.hpp>

#include <array>
#include <functional>
#include <vector>

namespace pyforcalc::calc {

// A call's data arguments, borrowed from Calc.
using Arguments = std::vector<std::reference_wrapper<const Any>>;

inline constexpr std::size_t numbered_parameters = 11;

// Without those that were left out at the end.
Arguments arguments_from(const std::array<const Any*, numbered_parameters>& numbered, const Sequence<Any>& more);
// Refuses a range in a place where Calc would mistreat the result (see idl/pyforcalc.idl).
void check_range_places(const Arguments& arguments);

// A string, or a column of cells with one line each.
std::u16string code_from(const Any& code);

// The text of an argument that is one cell of text, else empty. It lives as long as the argument.
std::u16string_view lone_text_in(const Any& argument);

std::uint64_t count_cells(const Any& argument);
codec::Grid grid_from(const Any& argument);

// In days from 1970-01-01.
std::int32_t null_date_of(const Reference<css::beans::XPropertySet>& document);

} // namespace pyforcalc::calc
