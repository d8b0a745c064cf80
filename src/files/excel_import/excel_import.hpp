#pragma once

// Turns the Python in Excel of a workbook that Calc has just loaded into Python cells.

#include "office/document.hpp"

namespace pyforcalc::calc {

// Whether the file that the document came from holds code that couldn't be read, so that saving over it would lose
// that.
bool has_unread_excel_code(const Document& document);

} // namespace pyforcalc::calc
