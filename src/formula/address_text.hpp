#pragma once

// Addresses as people and models write them, taken apart without a workbook.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::formula {

// Counted from 0. "C" has no row, and "3" no column.
struct AddressCorner {
    std::string_view sheet; // as written; empty if there is none
    std::optional<std::int32_t> row;
    std::optional<std::int32_t> column;
};

struct AddressText {
    AddressCorner first;
    AddressCorner last;

    // Nothing unless the text has the form of a cell, a block, columns or rows. The result borrows from the text.
    static std::optional<AddressText> parse(std::string_view text);
};

// Without the spaces around it, or a leading `=`.
std::string_view bare_address(std::string_view text);
// "$'It''s'" gives "It's".
std::string unquoted_sheet(std::string_view written);

} // namespace pyforcalc::formula
