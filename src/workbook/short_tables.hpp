#pragma once

// Excel takes a row that is typed under a table into it. Calc doesn't, so code that reads the table misses the row.

#include "office/document.hpp"

namespace pyforcalc::calc {

struct ShortTable {
    OUString name;
    Block block;

    bool operator==(const ShortTable&) const = default;
    // "Row 8 is just below the table Sales, but not in it"
    [[nodiscard]] std::string describe() const;
};

// The tables that have a row of data just below them, and not a total or another table. This is quick.
std::vector<ShortTable> short_tables(const Document& document);

struct ShortReading {
    ShortTable table;
    Position cell;
};
// Each Python cell that reads one of these tables. This reads all formulas, unless there is no table.
std::vector<ShortReading> readings_of(const Document& document, const std::vector<ShortTable>& tables);

// Takes in the rows of data that follow it, as one Undo step, and returns all of it.
Block extend(const Document& document, const ShortTable& table);

} // namespace pyforcalc::calc
