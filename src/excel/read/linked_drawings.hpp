#pragma once

#include "excel/read/part_reader.hpp"

namespace pyforcalc::excel {

// A floating picture that shows the picture of a cell.
struct LinkedDrawing {
    std::int32_t sheet = 0;
    std::u16string name;
    std::size_t namesakes_before = 0; // pictures on the sheet need not have different names
    formula::Position source;
};

// Throws archive::BadFile.
std::vector<LinkedDrawing> read_linked_drawings(PartReader& reader, const archive::XlsxParts& parts,
                                                std::int32_t sheet);

} // namespace pyforcalc::excel
