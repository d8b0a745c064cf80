#pragma once

// The cells that a call's arguments name, read from its formula without computing it.

#include "formula/argument_text.hpp"
#include "office/document.hpp"

namespace pyforcalc::calc {

struct CellReference {
    Block block;
    bool is_range = false; // Calc passes A1:A1 otherwise than A1
};

// Nothing unless the argument is just an address, or a name for a fixed one.
std::optional<CellReference> reference_in(const Document& document, std::int32_t sheet, std::u16string_view argument);

// What is inside PY.RANGE(...), if that is the whole argument.
std::optional<CellReference> typed_reference_in(const Document& document, std::int32_t sheet,
                                                std::u16string_view argument);

std::optional<Position> first_error_in(const Document& document, const Block& block);

// The formula with PY.RANGE around each plain data argument that holds an error.
Formula with_errors_typed(const Document& document, Formula formula);

} // namespace pyforcalc::calc
