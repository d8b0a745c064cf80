#pragma once

// The formats that a spill's new rows take from its last row, which is the one just above `rows`.

#include "office/sheets/formats.hpp"
#include "office/sheets/looks.hpp"

namespace pyforcalc::calc {

// Each new cell keeps the formats that it has, and gains the others.
std::vector<LookChange> looks_for_new_rows(const Document& document, Formats& formats, const Block& rows);

// The parts of the rows over which the conditional formats above them should extend.
std::vector<Block> rows_lacking_conditions(const Document& document, const Block& rows);

// Both keep the blocks' other formats, and leave no Undo step. Calc won't do either to part of an array, so the first
// takes away the formula that fills `formula`, for the caller to enter again.
void extend_conditions(const Document& document, const Block& formula, const std::vector<Block>& blocks);
void remove_conditions(const Document& document, const Block& block);

} // namespace pyforcalc::calc
