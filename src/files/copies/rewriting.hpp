#pragma once

#include "excel/write/rewrite.hpp"
#include "workbook/workbook.hpp"

namespace pyforcalc::calc {

// What the user should know about a file that was written, one line each.
using SaveNotes = std::vector<std::string>;

// Rewrites a file that Calc has just written for this workbook. It runs no code and edits nothing.
SaveNotes rewrite_file(Workbook& workbook, const std::filesystem::path& from, const std::filesystem::path& to,
                       excel::write::Aim aim);

// Throws if Calc would crash as it wrote the document as an .xlsx file.
void check_fits_in_xlsx(const Document& document);

bool is_same_file(const OUString& url, const OUString& other_url);
OUString url_of_path(const std::filesystem::path& file);

// The file that the document came from, if that has code which couldn't be read. Ask before the first Save As.
std::optional<OUString> file_with_unread_code(const Document& document);

} // namespace pyforcalc::calc
