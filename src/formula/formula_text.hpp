#pragma once

// Reads and rewrites formulas in the API's syntax. Strings and quoted names are never looked into.

#include "formula/functions.hpp"
#include "formula/lexer.hpp"
#include "formula/literals.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::formula {

// Whether it calls any of our functions.
bool calls_python(std::u16string_view formula);

// One use of PY, PYTHON, PY.OBJECT, PY.CELL, PY.CALL or PY.SPILL.
struct CallSite {
    const OwnFunction* function = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;          // just past its closing bracket
    std::u16string code_argument; // for PY.SPILL, its own name in quotes
    bool gives_handle = false;
    bool is_split = false;       // inside IF(...>="";PY.TEXTS();PY.NUMBERS())
    bool text_is_moot = false;   // it goes straight into a function that compares no text
    bool has_spill_mark = false; // three spaces before the closing bracket
    bool may_be_skipped = false; // it is inside a later argument of IF, IFERROR, CHOOSE or the like

    [[nodiscard]] bool is_py() const { return function == &own::py || function == &own::python; }
    // It takes code and data arguments.
    [[nodiscard]] bool takes_data() const { return is_py() || function == &own::object; }
};

struct FormulaText {
    std::vector<CallSite> calls; // in the order in which they close, so an outermost one is last
    bool is_one_call = false;    // the last call is the whole formula, and not to PY.OBJECT
    bool makes_handles = false;
    bool calls_us = false;                    // as `calls_python`
    std::vector<std::u16string> typed_ranges; // the argument of each PY.RANGE
    std::vector<std::u16string> places;       // the cells that PY.AT and PY.SPILL have read, with their formats
    std::vector<std::u16string> names;        // each use of a named range or expression, without any sheet before it
    bool is_volatile = false; // it calls NOW, RAND, OFFSET or the like, so Calc computes it after every edit
    // It is one call of literal code, on arguments that hold NOW, RAND or RANDBETWEEN and depend on no cell.
    bool is_volatile_by_itself = false;
    // It is one call, whose arguments may have other values in a plain formula than in an array formula, as A1:A4*2
    // has. True when in doubt.
    bool needs_array = false;

    // Takes a cell's formula, or a named expression's content, which has no leading `=`.
    static FormulaText parse(std::u16string_view formula);
    [[nodiscard]] bool has_spill_mark() const { return is_one_call && calls.back().has_spill_mark; }
    // Its PY.CELL. Null unless it has exactly one.
    [[nodiscard]] const CallSite* python_cell() const;
    [[nodiscard]] bool is_python_cell() const { return is_one_call && python_cell() == &calls.back(); }
};

// Calc compares text from a matrix of mixed types wrongly. The split form takes text and numbers from one matrix each.
std::u16string with_call_split(std::u16string_view formula, const CallSite& call);

// Calc writes what is left of a reference to deleted cells, as in #REF!3:#REF!8, and reads that back as a reference to
// other cells: rows 3 to 8. This has a plain #REF! in place of each.
std::u16string with_plain_ref_errors(std::u16string_view formula);

// A formula that is one call, in the form asked for.
std::u16string restyled(std::u16string_view formula, const CallSite& call, bool spill_mark, bool split);

} // namespace pyforcalc::formula
