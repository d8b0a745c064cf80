#pragma once

#include "cli/csv_records.hpp"

#include <cstdint>
#include <filesystem>

// Calc's own CSV import guesses: it drops leading zeros, rounds long ids and runs formulas. This one only converts
// what has a single reading, and tells what it left open.
namespace pyforcalc::cli {

// What the user has said about the files.
struct CsvDialect {
    std::optional<char> separator{};
    std::optional<char> decimal_sign{};
};

struct CsvValue {
    enum class Type : std::uint8_t { text, number, logical, date, date_time };

    Type type = Type::text;
    std::string text{}; // unless it is text: like -1.5e+20, true, 2024-02-29 or 2024-02-29T13:45:00

    // A value that stands alone.
    static CsvValue of(const std::string& field, const CsvDialect& dialect);
    // Whether it is text that a person might take for a number or a date.
    [[nodiscard]] bool is_doubtful() const;
};

struct CsvTable {
    std::vector<std::vector<CsvValue>> rows;
    char separator = no_separator;
    std::vector<std::string> doubts{};

    // Throws BadInput.
    static CsvTable read(const std::filesystem::path& file, const CsvDialect& dialect);
    // Sentences with the separator and the doubts.
    [[nodiscard]] std::string account(const std::filesystem::path& file) const;
};

bool is_csv_name(const std::filesystem::path& file);

} // namespace pyforcalc::cli
