#pragma once

#include "files/copies/rewriting.hpp"

namespace pyforcalc::calc {

// Tells whoever asked for a save what came of it, and doesn't wait for them. `handler` is the save's own, if any.
void tell_about_save(const Document& document, const Reference<XInterface>& handler, const SaveNotes& notes,
                     const std::optional<std::string>& error);

// The first few as sentences, with the number of the others.
std::string first_notes(const SaveNotes& notes, std::size_t most, const std::string& separator);

} // namespace pyforcalc::calc
