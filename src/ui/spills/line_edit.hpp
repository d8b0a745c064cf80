#pragma once

#include "ui/spills/lines.hpp"

#include <functional>

namespace pyforcalc::ui {

// Has Calc's `command` insert or delete the lines, with the spills in its way folded.
void edit_lines(const View& view, const Lines& lines, const std::vector<Formula>& spills,
                const std::function<void()>& command);

} // namespace pyforcalc::ui
