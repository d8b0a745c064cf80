#pragma once

#include "excel/write/python_text.hpp"

namespace pyforcalc::excel::write {

// What Excel gives a new workbook.
std::u16string standard_initialization();

// The code that Excel is to run before the cells. `words` are those of the cells' code.
std::u16string initialization_for(std::u16string_view script, bool follows_excel, Words words);

} // namespace pyforcalc::excel::write
