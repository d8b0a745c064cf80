#pragma once

#include "ui/controls.hpp"

#include <com/sun/star/awt/MouseEvent.hpp>
#include <com/sun/star/awt/XWindowPeer.hpp>

namespace pyforcalc::ui::code_view {

// All are called under the office's lock.
struct CanvasReactions {
    std::function<void()> to_painting;
    std::function<void(const css::awt::MouseEvent&)> to_press;
    std::function<void(const css::awt::MouseEvent&)> to_drag;
    std::function<void(const css::awt::MouseEvent&)> to_release;
    std::function<void(int steps_down)> to_wheel;
    std::function<void()> to_scroll_bars;
    std::function<void()> to_text; // of the field "code"
};

// A window to draw on, inside the spin field "code_holder". It covers the field "code", and lies under "code_choices".
Reference<css::awt::XWindowPeer> create_canvas(const Reference<XComponentContext>& context, const Controls& controls,
                                               CanvasReactions reactions);

} // namespace pyforcalc::ui::code_view
