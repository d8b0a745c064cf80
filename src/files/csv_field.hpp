#pragma once

#include <chrono>
#include <string>

// One value as a CSV field, the same in every locale.
namespace pyforcalc::calc {

enum class CsvNumberKind { plain, logical, date, date_time, time };

// The shortest text that reads back as the same value. Dates are ISO 8601, counted from `null_date`.
std::string csv_number(double value, CsvNumberKind kind, std::chrono::sys_days null_date);

// Quoted where CSV needs it, and where the text could pass for a number or a formula.
std::string csv_text(const std::string& text);

} // namespace pyforcalc::calc
