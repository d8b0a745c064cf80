#include "ui/code_view/canvas.hpp"

#include "office/main_thread.hpp"

#include <com/sun/star/awt/MouseWheelBehavior.hpp>
#include <com/sun/star/awt/Pointer.hpp>
#include <com/sun/star/awt/SystemPointer.hpp>
#include <com/sun/star/awt/WindowAttribute.hpp>
#include <com/sun/star/awt/XMouseListener.hpp>
#include <com/sun/star/awt/XMouseMotionListener.hpp>
#include <com/sun/star/awt/XPaintListener.hpp>
#include <com/sun/star/awt/XScrollBar.hpp>
#include <com/sun/star/awt/XSpinField.hpp>
#include <com/sun/star/awt/XTextComponent.hpp>
#include <com/sun/star/awt/XToolkit.hpp>
#include <com/sun/star/awt/XVclWindowPeer.hpp>
#include <cppuhelper/implbase6.hxx>
#include <rtl/ref.hxx>

namespace pyforcalc::ui::code_view {
namespace {

namespace awt = css::awt;

class CanvasListener : public cppu::WeakImplHelper6<awt::XPaintListener, awt::XMouseListener, awt::XMouseMotionListener,
                                                    awt::XSpinListener, awt::XAdjustmentListener, awt::XTextListener> {
public:
    CanvasListener(const Reference<XComponentContext>& context, CanvasReactions reactions)
        : context_(context), reactions_(std::move(reactions)) {}

    void SAL_CALL windowPaint(const awt::PaintEvent& /*event*/) override { contain(reactions_.to_painting); }
    void SAL_CALL mousePressed(const awt::MouseEvent& event) override { post(reactions_.to_press, event); }
    void SAL_CALL mouseDragged(const awt::MouseEvent& event) override { post(reactions_.to_drag, event); }
    void SAL_CALL mouseReleased(const awt::MouseEvent& event) override { post(reactions_.to_release, event); }
    void SAL_CALL mouseEntered(const awt::MouseEvent& /*event*/) override {}
    void SAL_CALL mouseExited(const awt::MouseEvent& event) override { post(reactions_.to_drag, event); }
    void SAL_CALL mouseMoved(const awt::MouseEvent& /*event*/) override {}
    void SAL_CALL up(const awt::SpinEvent& /*event*/) override { turn_wheel(-1); }
    void SAL_CALL down(const awt::SpinEvent& /*event*/) override { turn_wheel(1); }
    void SAL_CALL first(const awt::SpinEvent& /*event*/) override {}
    void SAL_CALL last(const awt::SpinEvent& /*event*/) override {}
    void SAL_CALL adjustmentValueChanged(const awt::AdjustmentEvent& /*event*/) override {
        contain(reactions_.to_scroll_bars);
    }
    void SAL_CALL textChanged(const awt::TextEvent& /*event*/) override { contain(reactions_.to_text); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    void turn_wheel(int steps) const {
        contain([&] { reactions_.to_wheel(steps); });
    }

    // Mouse buttons are reported without the office's lock.
    void post(const std::function<void(const awt::MouseEvent&)>& react, const awt::MouseEvent& event) const {
        contain([&] { calc::post_to_main_thread(context_, [react, event] { react(event); }); });
    }

    Reference<XComponentContext> context_;
    CanvasReactions reactions_;
};

// The interface is deprecated, but has no successor.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void keep_from_drawing_over_earlier_controls(const Reference<awt::XWindowPeer>& peer) {
    as<awt::XVclWindowPeer>(peer)->enableClipSiblings(1);
}
#pragma GCC diagnostic pop

} // namespace

Reference<awt::XWindowPeer> create_canvas(const Reference<XComponentContext>& context, const Controls& controls,
                                          CanvasReactions reactions) {
    controls.set("code_holder", "MouseWheelBehavior", Any(awt::MouseWheelBehavior::SCROLL_ALWAYS));
    const auto holder = controls.at<awt::XControl>("code_holder")->getPeer();
    const auto field = controls.at<awt::XControl>("code")->getPeer();
    keep_from_drawing_over_earlier_controls(holder);
    keep_from_drawing_over_earlier_controls(field);

    awt::WindowDescriptor description;
    description.Type = awt::WindowClass_SIMPLE;
    description.WindowServiceName = "window";
    description.Parent = holder;
    description.WindowAttributes = awt::WindowAttribute::SHOW;
    auto canvas = holder->getToolkit()->createWindow(description);
    const auto pointer = awt::Pointer::create(context);
    pointer->setType(awt::SystemPointer::TEXT);
    canvas->setPointer(pointer);

    const rtl::Reference listener(new CanvasListener(context, std::move(reactions)));
    const auto window = as<awt::XWindow>(canvas);
    window->addPaintListener(listener.get());
    window->addMouseListener(listener.get());
    window->addMouseMotionListener(listener.get());
    as<awt::XSpinField>(holder)->addSpinListener(listener.get());
    as<awt::XTextComponent>(field)->addTextListener(listener.get());
    for (const auto* bar : {"code_across", "code_down"}) {
        controls.at<awt::XScrollBar>(from_utf8(bar))->addAdjustmentListener(listener.get());
    }
    return canvas;
}

} // namespace pyforcalc::ui::code_view
