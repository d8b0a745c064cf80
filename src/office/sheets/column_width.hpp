#pragma once

#include "office/sheets/formats.hpp"

namespace pyforcalc::calc {

// For a column of the usual width that is narrower than `needed`. A width that the user set stays.
std::optional<WidthChange> widening_to(const Document& document, const Position& column, std::int32_t needed);

} // namespace pyforcalc::calc
