#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

// The cells that are selected in the sheet. Calc leaves out the rows that a filter hides, and this puts them back.
// Throws if there are none, or more ranges than a formula can take.
std::vector<calc::Block> picked_blocks(const View& view);

} // namespace pyforcalc::ui::editor
