#pragma once

#include "excel/read/python_book.hpp"
#include "files/excel_import/findings.hpp"

namespace pyforcalc::calc {

// A linked drawing makes its cell a values cell, which has no object for other formulas. So this takes the drawings of
// the object cells that formulas refer to out of `book`. Call it before the formulas are entered.
void unlink_objects_in_use(const Document& document, excel::PythonBook& book, ExcelReport& report);

// Call these two under a QuietEdit.

// Gives the picture of each of these formulas the place that it has in Excel: that of a linked drawing, or its cell.
void place_excel_pictures(const Reference<XComponentContext>& context, const Document& document,
                          const excel::PythonBook& book, const std::map<Position, Formula>& formulas,
                          ExcelReport& report);

// Calc has no pictures in cells, so one that no formula made becomes a picture over its cell.
void add_picture_over_cell(const Reference<XComponentContext>& context, const Document& document, const Position& cell,
                           std::string_view image);

} // namespace pyforcalc::calc
