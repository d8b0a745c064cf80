#pragma once

// Calc gives each General cell of an array a format like the first cell's, and an amount would show as a date. It does
// so as it loads an .ods file, and at the next calculation after the first cell is formatted. So we list those cells
// beforehand. docs/spill.md has the file's format.

#include "office/document.hpp"

namespace pyforcalc::calc {

// The General cells of the spills with these first cells, where that one has a format.
std::vector<Block> general_cells_of(const Document& document, const std::vector<Position>& spills);

enum class SpreadBy : std::uint8_t { loading, calculation };

// Takes off those cells any format that looks inherited. True if there was one.
bool restore_general_cells(const Document& document, const std::vector<Block>& blocks, SpreadBy cause);

// Call it before writing, with the first cells of the spills.
void list_general_cells(const Document& document, const std::vector<Position>& spills);

// Call it after loading.
std::vector<Block> listed_general_cells(const Document& document);

} // namespace pyforcalc::calc
