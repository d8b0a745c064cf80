#pragma once

#include "office/document.hpp"

#include <filesystem>

namespace pyforcalc::calc {

// The .xlsx or .xlsm file that a document has just been loaded from.
struct ExcelSource {
    std::filesystem::path path;
    Reference<XInterface> copy{}; // of a stream; its file goes with it

    // Nothing for any other format. Throws archive::BadFile if it can't be had.
    static std::optional<ExcelSource> of(const Reference<XComponentContext>& context, const Document& document);
};

} // namespace pyforcalc::calc
