#pragma once

// Decides from which other Python cells each takes its names. Nothing here reads or edits a sheet.

#include "kernel/remarks.hpp"

#include <map>
#include <span>

namespace pyforcalc::engine {

struct LinkedCode {
    const kernel::CodeNames* names = nullptr;
    const kernel::Remarks* last_run = nullptr; // null if it has not run
    bool gives_names = true;                   // false for a Python cell inside a larger formula
    std::vector<std::size_t> referred{};       // the Python cells that it reads with xl
};

// Cells are numbered by their place in the order.
struct Links {
    std::map<std::size_t, kernel::Names> names_from{};
    // For a name that the cell can't have: the cells from the one that defines it, each needing the next, up to this.
    std::map<std::string, std::vector<std::size_t>> circles{};
    kernel::Names undefined{};
};

// Whether a cell has changed, or may change, a setting of some library.
bool has_settings(std::span<const LinkedCode> cells);

// The cells are in notebook order: by sheet, row and column. The links form no circle.
std::vector<Links> link_cells(std::span<const LinkedCode> cells);

} // namespace pyforcalc::engine
