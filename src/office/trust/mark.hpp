#pragma once

#include "office/uno.hpp"

// The document property that says an assistant may have written code here. It can only take trust away, so any value
// counts, a later version's too. docs/reference/trust.md gives the format.
namespace pyforcalc::calc {

bool has_assistant_mark(const Reference<XInterface>& document);
void add_assistant_mark(const Reference<XInterface>& document);

// For a document that may be loading: Calc can compute an .xlsx file's formulas before it reads its properties.
bool may_load_assistant_mark(const Reference<XComponentContext>& context, const Reference<XInterface>& document);

} // namespace pyforcalc::calc
