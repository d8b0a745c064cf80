#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::codec {

// 0 gives "A".
std::string column_letters(std::int32_t column);

// Counted from 0.
struct CellName {
    std::string sheet; // as written, with any quotes
    std::int32_t row = 0;
    std::int32_t column = 0;

    // Only the form that we write ourselves: "Sheet1.B2".
    static std::optional<CellName> parse(std::string_view text);
};

} // namespace pyforcalc::codec
