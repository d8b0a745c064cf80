#pragma once

#include "archive/zip.hpp"

#include <vector>

namespace pyforcalc::archive {

// The slow libraries that opening this .ods or .xlsx file is likely to import, in order. It only searches the bytes, so
// it is a guess. It gives up once `is_late`. Throws BadFile.
std::vector<std::u16string> libraries_named_in(const ZipReader& zip, const std::function<bool()>& is_late);

} // namespace pyforcalc::archive
