#pragma once

#include "ui/spills/edits.hpp"

namespace pyforcalc::ui {

// Replace All passes over an array of several cells, so the spills that it would change are folded meanwhile. Takes the
// arguments of the command ExecuteSearch. Empty for any other search, or if no spill's formula holds the text.
SpillEdit plan_replace_all(const View& view, const CommandArguments& arguments);

} // namespace pyforcalc::ui
