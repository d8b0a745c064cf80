#pragma once

// Saves a workbook that came from Excel in Excel's format, whoever asks. docs/internals/architecture.md tells how.

#include "office/document.hpp"

namespace pyforcalc::calc {

// Call it as any save of a spreadsheet begins, under the office's lock. It leaves other workbooks alone.
void take_part_in_save(const Reference<XComponentContext>& context, const Document& document);

} // namespace pyforcalc::calc
