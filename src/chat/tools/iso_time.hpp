#pragma once

#include "edit/block_entry.hpp"

#include <string_view>

namespace pyforcalc::chat {

struct IsoTime {
    calc::EntryKind kind;
    double days;
};

// Nothing unless the whole text is 2024-02-29, 2024-02-29T13:45:00.5, 13:45:00 or -PT36H05M00S, with no time zone.
// `null_date` is in days from 1970-01-01.
std::optional<IsoTime> iso_time_of(std::string_view text, std::int32_t null_date);

} // namespace pyforcalc::chat
