#pragma once

// Save a Copy for Excel, and Save a Copy with Values. Errors are std::runtime_error with just the cause.

#include "files/copies/rewriting.hpp"

namespace pyforcalc::calc {

enum class CopyKind : std::uint8_t { for_excel, with_values };

// Writes `draft`, for the caller to move to the URL `target`. Its extension gives the format.
SaveNotes draft_copy(const Reference<XComponentContext>& context, Workbook& workbook, CopyKind kind,
                     const std::filesystem::path& draft, const OUString& target);

// If it fails, a file that was at `target` is as before.
SaveNotes save_copy(const Reference<XComponentContext>& context, Workbook& workbook, CopyKind kind,
                    const std::filesystem::path& target);

} // namespace pyforcalc::calc
