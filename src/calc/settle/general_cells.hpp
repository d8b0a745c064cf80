#pragma once

// As Calc loads an .ods file, each General cell of an array takes the first cell's format, and an amount would show as
// a date. So the file lists those cells. docs/spill.md has the format.

#include "calc/document.hpp"

namespace pyforcalc::calc {

// Call it before writing, with the first cells of the spills.
void list_general_cells(const Document& document, const std::vector<Position>& spills);

// Call it after loading. True if it changed a format.
bool restore_general_cells(const Document& document);

} // namespace pyforcalc::calc
