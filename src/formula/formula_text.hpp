#pragma once

// Reads and rewrites formulas in the API's syntax. Strings and quoted names are never looked into.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyforcalc::formula {

std::u16string_view without_spaces(std::u16string_view text);

bool calls_python(std::u16string_view formula);

// One use of PY, PYTHON or PY.OBJECT.
struct CallSite {
    std::size_t begin = 0;
    std::size_t end = 0; // just past its closing bracket
    std::u16string code_argument;
    bool gives_handle = false;
    bool is_split = false;       // inside IF(...>="";PY.TEXTS();PY.NUMBERS())
    bool text_is_moot = false;   // it goes straight into a function that compares no text
    bool has_spill_mark = false; // three spaces before the closing bracket
};

struct FormulaText {
    std::vector<CallSite> calls; // in the order in which they close, so an outermost one is last
    bool is_one_call = false;    // the last call, PY or PYTHON, is the whole formula
    bool makes_handles = false;

    static FormulaText parse(std::u16string_view formula);
    [[nodiscard]] bool has_spill_mark() const { return is_one_call && calls.back().has_spill_mark; }
};

// The value of an argument that is nothing but strings and UNICHAR(n), joined by &.
std::optional<std::u16string> literal_of(std::u16string_view argument);
// Such an argument for any text, in pieces that Calc and both file formats keep exactly.
std::u16string literal_for(std::u16string_view text);
// One string in quotes, whatever its length.
std::u16string as_string(std::u16string_view text);
// Takes one string off the front and appends its value. False if there is none, or it has no end.
bool take_string(std::u16string_view& formula, std::u16string& value);

// Calc compares text from a matrix of mixed types wrongly. The split form takes text and numbers from one matrix each.
std::u16string with_call_split(std::u16string_view formula, const CallSite& call);

// A formula that is one call, in the form asked for.
std::u16string restyled(std::u16string_view formula, const CallSite& call, bool spill_mark, bool split);

} // namespace pyforcalc::formula
