#pragma once

#include "edit/block_entry.hpp"
#include "edit/formula_parser.hpp"

namespace pyforcalc::calc {

// For enter_as_one_step: a formula that runs `code` with these ranges, typed, as its arguments. It takes the place of
// the formula, spill or array that starts at `position`. Changes nothing. Throws EntryRefused.
BlockEntry python_entry(const Document& document, const Position& position, std::u16string_view code,
                        const std::vector<Block>& ranges);

// The same for a Python cell, as it is typed. Settling completes it.
BlockEntry python_cell_entry(const Document& document, const Position& position, std::u16string_view code,
                             bool is_object);

// The same for any formula in the API's syntax.
BlockEntry formula_entry(const Document& document, const Position& position, std::u16string_view formula, Reach reach);

} // namespace pyforcalc::calc
