#pragma once

#include "edit/block_entry.hpp"

#include <map>

namespace pyforcalc::calc {

// Cells by the key of their number format.
using FormatAreas = std::map<std::int32_t, std::vector<Block>>;

FormatAreas formats_in(const Document& document, const Block& block);
// Gives cells formats in which their new contents read as the same type. A format that does so already stays. Only a
// change of a column's width leaves an Undo step.
void format_for_entry(const Reference<XComponentContext>& context, const Document& document, const BlockEntry& entry);

} // namespace pyforcalc::calc
