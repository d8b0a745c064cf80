#pragma once

// The little of Python's syntax that saving needs. A file must be saved even on a machine that has no Python to ask.

#include <set>
#include <string>
#include <vector>

namespace pyforcalc::excel::write {

struct PythonToken {
    enum class Kind : std::uint8_t { word, string, other };

    Kind kind = Kind::other;
    std::u16string_view text; // a view into the code
    std::size_t begin = 0;

    [[nodiscard]] std::size_t end() const { return begin + text.size(); }
};

// Without spaces and comments. An f-string gives the tokens of what it has between braces. It takes any text.
std::vector<PythonToken> python_tokens(std::u16string_view code);

using Words = std::set<std::u16string, std::less<>>;

// The words that may be variables: all but those after a dot.
Words words_in(std::u16string_view code);

// A call of xl whose first argument is one string.
struct XlCall {
    struct Argument {
        std::u16string_view keyword; // empty if it has none
        std::u16string_view value;
        std::size_t begin = 0; // just after the argument before it
        std::size_t end = 0;
    };

    PythonToken string;
    std::u16string reference; // the string's value
    std::vector<Argument> more;

    // By its keyword, or else by its position among `more`. Null if it isn't given.
    [[nodiscard]] const Argument* argument(std::u16string_view keyword, std::size_t position) const;
};

std::vector<XlCall> xl_calls_in(std::u16string_view code);

} // namespace pyforcalc::excel::write
