#pragma once

// From a Python cell to the script and the arguments of Excel's PY.

#include "excel/write/python_text.hpp"
#include "excel/write/rewrite.hpp"
#include "excel/write/xlsx_book.hpp"
#include "formula/python_cell.hpp"

#include <variant>

namespace pyforcalc::excel::write {

// Why Excel can't have a formula, as the end of a sentence.
using Obstacle = std::string;

// Takes a formula with its `=`. A PY that has only its code counts as a Python cell, unless it would mean something
// else among the cells that share `shared_words`, or would bind one of the `read_words` of other code.
std::variant<formula::PythonCell, Obstacle> python_cell_in(std::u16string_view text, const Facts& facts,
                                                           const Words& shared_words, const Words& read_words = {});

// The names that a cell takes from other cells.
Words names_taken_by(std::u16string_view text);
// The words of a formula's code that another cell could give a new meaning in Excel.
Words words_read_by(std::u16string_view text);

struct ExcelCell {
    std::u16string script; // with %P2% for the first of the arguments
    std::vector<std::u16string> arguments{};
    std::vector<std::string> notes{};
};

struct Surroundings {
    XlsxBook& book;
    Aim aim;
    bool follows_excel;
    std::int32_t sheet;
    // All of the spill that starts in this cell.
    std::function<std::u16string(std::u16string_view cell)> whole_spill;
};

// For a cell that `python_cell_in` gave.
ExcelCell excel_cell_for(const formula::PythonCell& cell, const Surroundings& surroundings);

} // namespace pyforcalc::excel::write
