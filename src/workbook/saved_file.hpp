#pragma once

#include "engine/host.hpp"
#include "office/document.hpp"

namespace pyforcalc::calc {

// What the document's file holds for the formulas that fill these blocks. Nothing if the document has been edited since
// it was loaded, or its file is no .ods, .fods or .xlsx file that can be read now. Throws if that is damaged.
std::optional<std::map<Position, engine::SavedFormula>>
saved_formulas_in(const Reference<XComponentContext>& context, const Document& document,
                  std::optional<std::filesystem::file_time_type> time_at_load, const std::vector<Block>& blocks);
std::optional<std::filesystem::file_time_type> file_time_of(const Document& document);

} // namespace pyforcalc::calc
