#pragma once

#include <filesystem>
#include <string>

// Calc's own CSV import guesses: it drops leading zeros, rounds long ids and runs formulas. This one only converts
// what has a single reading.
namespace pyforcalc::cli {

bool is_csv_name(const std::filesystem::path& file);

// A flat OpenDocument workbook of one sheet. Throws std::runtime_error with just the cause.
std::string workbook_of_csv(std::string_view text);

} // namespace pyforcalc::cli
