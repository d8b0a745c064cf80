#pragma once

// Code that a formula takes from a cell, or from a column with a line in each cell.

#include "edit/block_entry.hpp"

namespace pyforcalc::ui::editor {

// Nothing unless the block is one column that holds no formula.
std::optional<std::u16string> code_in(const calc::Document& document, const calc::Block& block);

// The last cell takes every line that is left: other formulas may refer to the same block, so it can't grow.
// Throws EntryRefused.
calc::BlockEntry code_entry(const calc::Document& document, const calc::Block& block, std::u16string_view code);

} // namespace pyforcalc::ui::editor
