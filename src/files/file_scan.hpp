#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

// False only if the file that the document has just come from surely holds no Python formula. Searching the file is
// far cheaper than having Calc write out each formula.
bool file_may_hold_python(const Reference<XComponentContext>& context, const Document& document);

// Calc trusts the results in such a file, though no Python gave them: IFERROR(PY(...);0) holds 0.
bool is_xlsx_saved_without_us(const Reference<XComponentContext>& context, const Document& document);

} // namespace pyforcalc::calc
