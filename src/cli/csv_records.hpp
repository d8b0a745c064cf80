#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Splits CSV text into fields.
namespace pyforcalc::cli {

using CsvRecord = std::vector<std::string>;

inline constexpr char no_separator = '\n';

struct CsvRecords {
    std::vector<CsvRecord> rows;
    char separator = no_separator;
    std::vector<std::string> doubts{}; // sentences

    // Finds the separator unless it is given. Throws std::runtime_error with just the cause.
    static CsvRecords of(std::string_view text, std::optional<char> separator);
};

// Such as "commas".
std::string separator_name(char separator);

} // namespace pyforcalc::cli
