#pragma once

// Turns the Python in Excel of a workbook that Calc has just loaded into Python cells.

#include "office/document.hpp"

namespace pyforcalc::calc {

// Converts what it can, and has the workbook adopt its saved results. False, with the document as it was, if the file
// holds no Python in Excel or its code can't be read.
bool import_excel_python(const Reference<XComponentContext>& context, const Document& document);

// For the formulas that still call Excel's PY after that.
void report_unconverted(const Reference<XComponentContext>& context, const Document& document,
                        const std::vector<Position>& cells);

// Whether the file that the document came from holds code that couldn't be read, so that saving over it would lose
// that.
bool has_unread_excel_code(const Document& document);
// Whether any file that it is saved to will lack code, for that reason or since its own file did.
bool lacks_excel_code(const Document& document);

} // namespace pyforcalc::calc
