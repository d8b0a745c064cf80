#include "files/csv_field.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace pyforcalc::calc {
namespace {

constexpr std::int64_t microseconds_in_day = 86'400'000'000;
constexpr double most_calendar_days = 4e6;

std::string shortest_digits(double value) {
    const double size = std::abs(value);
    const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
    std::array<char, 32> digits{};
    const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr};
}

std::string zero_padded(std::int64_t number, std::size_t width) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
}

// Whole seconds or milliseconds where the difference is only a serial's rounding error.
std::int64_t serial_in_microseconds(double serial) {
    const double days = std::floor(serial);
    const double rest = (serial - days) * microseconds_in_day;
    const double noise = 2 * std::numeric_limits<double>::epsilon() * std::abs(serial) * microseconds_in_day;
    double rounded = std::round(rest);
    for (const double step : {1e3, 1e6}) {
        if (const double near = std::round(rest / step) * step; std::abs(near - rest) <= noise) {
            rounded = near;
        }
    }
    return static_cast<std::int64_t>(days) * microseconds_in_day + static_cast<std::int64_t>(rounded);
}

std::string clock_text(std::int64_t microseconds) {
    const auto seconds = microseconds / 1'000'000;
    const auto fraction = microseconds % 1'000'000;
    std::string text =
        zero_padded(seconds / 3600, 2) + ":" + zero_padded(seconds / 60 % 60, 2) + ":" + zero_padded(seconds % 60, 2);
    if (fraction != 0) {
        text += "." + (fraction % 1000 == 0 ? zero_padded(fraction / 1000, 3) : zero_padded(fraction, 6));
    }
    return text;
}

} // namespace

std::string csv_number(double value, CsvNumberKind kind, std::chrono::sys_days null_date) {
    if (kind == CsvNumberKind::logical && (value == 0 || value == 1)) {
        return value == 0 ? "FALSE" : "TRUE";
    }
    if (kind == CsvNumberKind::plain || kind == CsvNumberKind::logical || !(std::abs(value) < most_calendar_days)) {
        return shortest_digits(value);
    }
    const std::chrono::microseconds elapsed(serial_in_microseconds(value));
    if (kind == CsvNumberKind::time) {
        return (elapsed.count() < 0 ? "-" : "") + clock_text(std::abs(elapsed.count()));
    }
    const auto days = std::chrono::floor<std::chrono::days>(elapsed);
    const std::chrono::year_month_day date(null_date + days);
    const int year = static_cast<int>(date.year());
    if (year < 1 || year > 9999) {
        return shortest_digits(value);
    }
    const std::string day = zero_padded(year, 4) + "-" + zero_padded(static_cast<unsigned>(date.month()), 2) + "-" +
                            zero_padded(static_cast<unsigned>(date.day()), 2);
    const auto time = (elapsed - days).count();
    return kind == CsvNumberKind::date && time == 0 ? day : day + " " + clock_text(time);
}

std::string csv_text(const std::string& text) {
    if (text.find_first_of(",\"\r\n") == std::string::npos && text.find_first_of("0123456789.+-=@ \t") != 0) {
        return text;
    }
    std::string field = "\"";
    for (const char byte : text) {
        field.append(byte == '"' ? 2 : 1, byte);
    }
    return field + "\"";
}

} // namespace pyforcalc::calc
