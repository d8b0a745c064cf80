#pragma once

// What we know about spreadsheet functions: ours, and those of Calc's that matter to a Python cell.

#include <array>
#include <string_view>

namespace pyforcalc::formula {

struct OwnFunction {
    std::u16string_view short_name; // what people type
    std::u16string_view api_name;   // what the API and saved files hold
    bool runs_code = false;
    bool gives_handle = false;
};

namespace own {

inline constexpr OwnFunction py{u"PY", u"ORG.PYFORCALC.ADDIN.PY", true};
inline constexpr OwnFunction python{u"PYTHON", u"ORG.PYFORCALC.ADDIN.PYTHON", true};
inline constexpr OwnFunction object{u"PY.OBJECT", u"ORG.PYFORCALC.ADDIN.OBJECT", true, true};
inline constexpr OwnFunction range{u"PY.RANGE", u"ORG.PYFORCALC.ADDIN.RANGE", false, true};
inline constexpr OwnFunction cell{u"PY.CELL", u"ORG.PYFORCALC.ADDIN.CELL", true};
inline constexpr OwnFunction call{u"PY.CALL", u"ORG.PYFORCALC.ADDIN.CALL", true};
// It runs no code, but its result is a table that may need a size, formats and the split form, as that of a call does.
inline constexpr OwnFunction spill{u"PY.SPILL", u"ORG.PYFORCALC.ADDIN.SPILL", true};
inline constexpr OwnFunction at{u"PY.AT", u"ORG.PYFORCALC.ADDIN.AT"};
inline constexpr OwnFunction error{u"PY.ERROR", u"ORG.PYFORCALC.ADDIN.ERROR"};
inline constexpr OwnFunction texts{u"PY.TEXTS", u"ORG.PYFORCALC.ADDIN.TEXTS"};
inline constexpr OwnFunction numbers{u"PY.NUMBERS", u"ORG.PYFORCALC.ADDIN.NUMBERS"};

inline constexpr std::array all{&py, &python, &object, &range, &cell, &call, &spill, &at, &error, &texts, &numbers};

} // namespace own

// Both give null for any other function.
const OwnFunction* own_function(std::u16string_view api_name);
const OwnFunction* own_function_typed_as(std::u16string_view short_name);

// A quick test, which spares most workbooks a question to Python.
inline bool may_define_functions(std::u16string_view script) {
    return script.find(u"function") != std::u16string_view::npos || script.find(u"import") != std::u16string_view::npos;
}

// The name that people know a function by, given the API's. Most functions have only one.
std::u16string_view short_name_of(std::u16string_view api_name);

// Each is false or 0 for a function that we know nothing about.
struct FunctionTraits {
    // Bit n is set if argument n takes a range as a whole, in a plain formula as in an array formula.
    unsigned whole_range_arguments = 0;
    bool may_give_range = false;      // or an array
    bool compares_no_text = false;    // so Calc's fault with text from a matrix of mixed types can't show
    bool skips_arguments = false;     // only its first argument is sure to be computed
    bool is_volatile = false;         // Calc computes it again after every edit
    bool changes_by_itself = false;   // it reads the clock, or draws a random number
    bool reads_unnamed_cells = false; // it can depend on cells that the formula has no reference to

    [[nodiscard]] bool takes_whole_range(std::size_t argument) const;
};

FunctionTraits traits_of(std::u16string_view api_name);

} // namespace pyforcalc::formula
