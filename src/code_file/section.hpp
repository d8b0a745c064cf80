#pragma once

// A workbook's code as the cells of a plain Python file. They are called sections here, since "cell" is taken.
// docs/reference/code-file.md has the format.

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace pyforcalc::code_file {

// The message names the line, if the cause has one.
class BadCodeFile : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Kind : std::uint8_t {
    values, // a Python cell, or the script
    object, // an object cell
    py,     // the first argument of PY, PYTHON or PY.OBJECT
    text,   // cells from which such a call takes its code
};

inline bool is_python_cell(Kind kind) {
    return kind == Kind::values || kind == Kind::object;
}

struct Content {
    Kind kind = Kind::values;
    std::u16string code{};

    bool operator==(const Content&) const = default;
};

// Cells of one column. Rows, columns and calls count from 0.
struct Place {
    std::u16string sheet{};
    std::int32_t row = 0;
    std::int32_t column = 0;
    std::int32_t rows = 1;
    std::int32_t call = 0; // among those of each formula that take code, from the left

    auto operator<=>(const Place&) const = default;
};

struct Section {
    std::optional<Place> place{}; // none for the initialization script
    Content content{};            // of the first cell
    std::string base{};           // the digest of the content that was exported; empty in a section added by hand
    std::int32_t id = 0;          // from a Mirror, or 0
    std::size_t line = 0;         // of its "# %%" in the file that it was read from, counted from 1
};

} // namespace pyforcalc::code_file
