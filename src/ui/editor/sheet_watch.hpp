#pragma once

#include "ui/view.hpp"

namespace pyforcalc::ui::editor {

struct SheetReactions {
    std::function<void()> to_selection; // Calc also reports some that are as before
    // The left button was let go over the cells. Calc has yet to act on that.
    std::function<void()> to_click;
    std::function<void()> to_double_click;
};

// While the result lives, tells what the user selects in the view's cells.
[[nodiscard]] std::shared_ptr<void> watch_sheet(const View& view, SheetReactions reactions);

} // namespace pyforcalc::ui::editor
