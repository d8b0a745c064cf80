#pragma once

#include "ui/view.hpp"

#include <com/sun/star/awt/KeyEvent.hpp>

namespace pyforcalc::ui::editor {

struct SheetReactions {
    std::function<void()> to_selection; // Calc also reports some that are as before
    // The left button was let go over the cells. Calc has yet to act on that.
    std::function<void()> to_click;
    std::function<void()> to_double_click;
    // True keeps the key from Calc.
    std::function<bool(const css::awt::KeyEvent&)> to_key;
};

// While the result lives, tells what the user does in the view's cells.
[[nodiscard]] std::shared_ptr<void> watch_sheet(const View& view, SheetReactions reactions);

} // namespace pyforcalc::ui::editor
