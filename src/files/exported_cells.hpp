#pragma once

#include "office/document.hpp"

// Cells as text that is the same in every locale, for the formats that hold only values.
namespace pyforcalc::calc {

struct ExportedCell {
    enum class Type : std::uint8_t { text, number, logical, time, error };

    Type type;
    std::string text; // empty for an empty cell
};

// From A1 to the last row and column that hold something.
Block filled_from_top_left(const Document& document, std::int32_t sheet);

// The block, without the empty rows and columns at its end if it runs to the sheet's edge there.
Block without_empty_edges(const Document& document, Block block);

void for_each_exported_row(const Document& document, const Block& block,
                           const std::function<void(const std::vector<ExportedCell>&)>& visit);

} // namespace pyforcalc::calc
