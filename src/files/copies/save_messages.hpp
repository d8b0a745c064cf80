#pragma once

#include "files/copies/rewriting.hpp"

namespace pyforcalc::calc {

// Tells whoever asked for a save what came of it, and doesn't wait for them. `handler` is the save's own, if any.
void tell_about_save(const Document& document, const Reference<XInterface>& handler, const SaveNotes& notes,
                     const std::optional<std::string>& error);

// Likewise, after a save in any format of a workbook that lacks some of the code that it had in Excel.
void tell_about_lacking_code(const Document& document);

// The first few as sentences, with the number of the others.
std::string first_notes(const SaveNotes& notes, std::size_t most, const std::string& separator);

} // namespace pyforcalc::calc
