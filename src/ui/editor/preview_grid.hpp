#pragma once

#include "ui/controls.hpp"
#include "ui/editor/preview.hpp"

namespace pyforcalc::ui::editor {

// Fills the grid control "table".
void show_in_grid(const Controls& controls, const PreviewTable& table);

} // namespace pyforcalc::ui::editor
