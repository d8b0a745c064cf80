#pragma once

#include "office/document.hpp"

#include <string_view>

namespace pyforcalc::calc {

// The cells at an address as people and models write it, or of a named range. Whole rows and columns reach the sheet's
// edge, and so does a sheet's name alone. An address that names no sheet is on `home_sheet`, by default the active one.
// Throws, listing the sheets.
Block block_at(const Document& document, std::string_view address, std::optional<std::int32_t> home_sheet = {});

// Throws, listing the sheets.
std::int32_t sheet_named(const Document& document, std::string_view name);

// The parts of the block that hold something, by their first cells.
std::vector<Block> filled_areas_in_order(const Document& document, const Block& block);

std::int32_t active_sheet(const Document& document);
std::string sheet_name(const Document& document, std::int32_t sheet);

// The cells of a named range or a database range, unless it is anything but one block on one sheet.
std::optional<Block> block_of_name(const Document& document, const Any& named);

} // namespace pyforcalc::calc
