#pragma once

#include "cli/csv_table.hpp"

namespace pyforcalc::cli {

// Writes a flat OpenDocument workbook of one sheet, and gives its path, which is `stem` and an extension.
std::filesystem::path write_as_workbook(const CsvTable& table, const std::filesystem::path& stem);

} // namespace pyforcalc::cli
