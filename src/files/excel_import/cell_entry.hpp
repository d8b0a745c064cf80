#pragma once

#include "excel/read/python_book.hpp"
#include "files/excel_import/findings.hpp"

namespace pyforcalc::calc {

class Workbook;

// Enters the book's Python cells, and the formulas and names that Calc didn't understand. Gives those that now call
// our functions. Call it under a QuietEdit.
std::map<Position, Formula> enter_excel_formulas(Workbook& workbook, const excel::PythonBook& book,
                                                 ExcelReport& report);

} // namespace pyforcalc::calc
