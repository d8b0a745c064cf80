#pragma once

#include "ui/controls.hpp"
#include "ui/editor/preview.hpp"

namespace pyforcalc::ui::editor {

// Fills the grid control "table".
void show_in_grid(const Controls& controls, const PreviewTable& table);

// Keep the result until the dialog has been disposed of. LibreOffice 7.4 frees what it has shown a screen reader of a
// grid, and then writes to it, unless somebody else still holds that.
[[nodiscard]] std::vector<Reference<XInterface>> hold_accessible_grid(const Controls& controls);

} // namespace pyforcalc::ui::editor
