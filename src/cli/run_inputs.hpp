#pragma once

#include "cli/csv_table.hpp"
#include "cli/open_book.hpp"

namespace pyforcalc::cli {

// What goes into a workbook before it is computed. Errors are BadInput.
struct RunInputs {
    std::vector<std::string> values; // CELL=VALUE
    std::vector<std::string> files;  // SHEET=FILE
    CsvDialect dialect;

    [[nodiscard]] bool reads(const std::filesystem::path& file) const;
    // The `entries` of a "fill" request. Doubts go to the console.
    [[nodiscard]] Json read(Console& console) const;
};

void fill(OpenBook& book, const Json& entries, bool trust);

// Doubts go to the console.
CsvTable read_csv_aloud(const std::filesystem::path& file, const CsvDialect& dialect, Console& console);

} // namespace pyforcalc::cli
