#pragma once

// The code of the cells that couldn't be converted. Their formulas have only its number, so the document keeps it in
// its properties until it goes back into a file for Excel.

#include "excel/write/rewrite.hpp"
#include "office/document.hpp"

#include <map>

namespace pyforcalc::calc {

using KeptScripts = std::map<std::size_t, excel::write::KeptScript>;

// None if they are damaged, or from a later version.
KeptScripts read_kept_scripts(const Document& document);
// In place of those that it had. False if there was no room for some. Call it under a QuietEdit.
bool write_kept_scripts(const Document& document, const KeptScripts& scripts);

} // namespace pyforcalc::calc
