#pragma once

// Splits a formula into tokens. Everything that reads formula text does so through this.
//
// It expects the API's syntax, but takes any text: it never throws, its time is linear, and the tokens put together are
// the text again. A string, quoted name or table part that is never closed runs to the end.

#include <optional>
#include <string_view>
#include <vector>

namespace pyforcalc::formula {

enum class TokenKind {
    space,
    string,      // "a ""b"""
    number,      // 1.5E-3. A sign before it is an operator
    error,       // #N/A, or what is left of a reference to deleted cells
    file,        // 'file:///a.ods'#
    sheet,       // $Sheet1. or 'My sheet'. with its dot. The cell, range or name is the next token
    quoted_name, // 'Sales' with no dot after it: a column's label, or a sheet in Excel's syntax
    cell,        // $A$1
    range,       // A1:B2, A:B, 1:2 or A1:Sheet2.B2
    name,        // of a named range, a named expression or a database range
    table_part,  // [Sales], after a database range's name
    function,    // any word that has an opening bracket after it
    separator,   // ;
    open,        // (
    close,       // )
    array_open,  // {
    array_close, // }
    operator_,   // any other single character, so >= is two tokens
};

struct Token {
    TokenKind kind = TokenKind::space;
    std::u16string_view text; // a view into the formula
    std::size_t begin = 0;

    [[nodiscard]] std::size_t end() const { return begin + text.size(); }
};

class Lexer {
public:
    explicit Lexer(std::u16string_view formula) : rest_(formula) {}

    // Nothing at the end of the formula.
    std::optional<Token> next();

private:
    std::u16string_view rest_;
    std::size_t position_ = 0;
};

std::vector<Token> tokens_of(std::u16string_view formula);
std::vector<Token> tokens_without_spaces(std::u16string_view formula);

// Whether a string or a quoted name has its closing quote.
bool is_closed(const Token& token);

// Calc ignores case in the names of functions. These ignore it in ASCII letters only.
bool is_same_name(std::u16string_view left, std::u16string_view right);
bool starts_with_name(std::u16string_view text, std::u16string_view start);

std::u16string_view without_spaces(std::u16string_view text);

} // namespace pyforcalc::formula
