#pragma once

// Calc gives each General cell of an array a format like the first cell's, and an amount would show as a date. It does
// so as it loads an .ods file, and at the next calculation after the first cell is formatted. So we list those cells
// beforehand. docs/reference/spill.md has the file's format.

#include "office/document.hpp"

namespace pyforcalc::calc {

// The General cells of a spill whose first cell has a format.
struct GeneralCells {
    Block spill;
    std::vector<Block> parts{};

    static std::optional<GeneralCells> of(const Document& document, const Position& first);
};

enum class SpreadBy : std::uint8_t { loading, calculation };

// Takes off those cells any format that looks inherited, and returns the blocks that had one. A cell takes the format
// when it is computed, so compute them first.
std::vector<Block> restore_general_cells(const Document& document, const GeneralCells& cells, SpreadBy cause);

// Call it before writing, with the first cells of the spills.
void list_general_cells(const Document& document, const std::vector<Position>& spills);

// Call it after loading. Returns the blocks that it changed.
std::vector<Block> restore_listed_general_cells(const Document& document);

} // namespace pyforcalc::calc
