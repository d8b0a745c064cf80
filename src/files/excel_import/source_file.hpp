#pragma once

#include "office/document.hpp"

#include <filesystem>

namespace pyforcalc::calc {

// The .xlsx or .xlsm file that a document has just been loaded from.
struct ExcelSource {
    std::filesystem::path path;
    Reference<XInterface> copy{}; // of a remote one; its file goes with it

    // Such a file must be fetched a second time.
    static bool is_remote(const Document& document);
    // Nothing for any other format. Throws archive::BadFile if it can't be had.
    static std::optional<ExcelSource> of(const Reference<XComponentContext>& context, const Document& document);
};

} // namespace pyforcalc::calc
