#pragma once

#include "office/document.hpp"

namespace pyforcalc::calc {

// Whether the word stands alone somewhere in Python code, and not as an attribute. Strings and comments count too.
bool mentions_name(std::u16string_view code, std::u16string_view name);

// Whether any cell, name, conditional format or validity rule runs code that isn't written out in its own formula. A
// value anywhere could then become code. Computes nothing.
bool takes_code_from_cells(const Document& document);

// Whether a Python cell or a function of the script may run a cell's text, as exec(xl("A1")) does. Text gets there by
// any variable, so it is enough that one of them, or the script, names exec or eval.
bool may_execute_cells(const Document& document, std::u16string_view script);

// Whether there is a Python cell in the block. Without it, other cells would take their variables from elsewhere.
bool holds_python_cell(const Document& document, const Block& block);

} // namespace pyforcalc::calc
