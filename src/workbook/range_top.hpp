#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string_view>

namespace pyforcalc::calc {

class Workbook;

// The first rows of what xl would read for this text in a cell of `sheet`, as the service `advice` takes them. Null
// if the text names no cells.
nlohmann::json top_of_range(Workbook& workbook, std::int32_t sheet, std::u16string_view text);

} // namespace pyforcalc::calc
