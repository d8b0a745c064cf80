#pragma once

#include "excel/read/part_reader.hpp"

namespace pyforcalc::excel {

// A workbook's code, from xl/python.xml or the older xl/pythonScripts.xml. Everything here throws archive::BadFile.
struct StoredCode {
    std::u16string initialization; // Excel's own, if the file has none
    std::vector<std::u16string> scripts;

    // Reads just two short lists of parts.
    static bool is_in(const archive::ZipReader& zip);
    static StoredCode read(PartReader& reader, const archive::XlsxParts& parts);
};

} // namespace pyforcalc::excel
