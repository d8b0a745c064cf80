#include "ui/editor/sheet_watch.hpp"

#include "office/scoped.hpp"

#include <com/sun/star/awt/MouseButton.hpp>
#include <com/sun/star/sheet/XEnhancedMouseClickBroadcaster.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>
#include <cppuhelper/implbase2.hxx>
#include <rtl/ref.hxx>

namespace pyforcalc::ui::editor {
namespace {

class SheetListener
    : public cppu::WeakImplHelper2<css::view::XSelectionChangeListener, css::awt::XEnhancedMouseClickHandler> {
public:
    explicit SheetListener(SheetReactions reactions) : reactions_(std::move(reactions)) {}
    void end() { has_ended_ = true; }

    void SAL_CALL selectionChanged(const css::lang::EventObject& /*event*/) override { tell(reactions_.to_selection); }

    // 1 lets Calc have the click too.
    sal_Bool SAL_CALL mousePressed(const css::awt::EnhancedMouseEvent& click) override {
        if (click.Buttons == css::awt::MouseButton::LEFT && click.ClickCount == 2) {
            tell(reactions_.to_double_click);
        }
        return 1;
    }

    sal_Bool SAL_CALL mouseReleased(const css::awt::EnhancedMouseEvent& click) override {
        if (click.Buttons == css::awt::MouseButton::LEFT && click.ClickCount == 1) {
            tell(reactions_.to_click);
        }
        return 1;
    }

    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    void tell(const std::function<void()>& react) const {
        if (!has_ended_) {
            contain(react);
        }
    }

    SheetReactions reactions_;
    bool has_ended_ = false;
};

} // namespace

std::shared_ptr<void> watch_sheet(const View& view, SheetReactions reactions) {
    const auto controller = view.frame->getController();
    const auto selection = as<css::view::XSelectionSupplier>(controller);
    const auto clicks = as<css::sheet::XEnhancedMouseClickBroadcaster>(controller);
    const rtl::Reference listener(new SheetListener(std::move(reactions)));
    auto watch = std::make_shared<calc::AtExit>([=] {
        listener->end();
        selection->removeSelectionChangeListener(listener.get());
        clicks->removeEnhancedMouseClickHandler(listener.get());
    });
    selection->addSelectionChangeListener(listener.get());
    clicks->addEnhancedMouseClickHandler(listener.get());
    return watch;
}

} // namespace pyforcalc::ui::editor
