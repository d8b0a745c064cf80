#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

inline constexpr const char* cell_undo_title = "Edit Python in Cell";

// The user's own array formula, which keeps its size.
bool is_fixed_array(const calc::Formula& formula);

// One Undo step, which also takes away the spill that starts there. `is_edit`: the formula there is an earlier version
// of this one, so that an array of the user's keeps its size.
void write_formula(const View& view, const calc::Position& position, const std::u16string& formula, bool is_edit);

} // namespace pyforcalc::ui::editor
