#include "ui/dialog.hpp"

#include "ui/controls.hpp"

#include <com/sun/star/awt/DialogProvider2.hpp>
#include <com/sun/star/awt/XTopWindow.hpp>
#include <cppuhelper/implbase1.hxx>

namespace pyforcalc::ui {
namespace {

class WindowWatcher : public cppu::WeakImplHelper1<css::awt::XTopWindowListener> {
public:
    explicit WindowWatcher(WindowReactions reactions) : reactions_(std::move(reactions)) {}

    void SAL_CALL windowClosing(const css::lang::EventObject& /*event*/) override { contain(reactions_.to_closing); }
    void SAL_CALL windowActivated(const css::lang::EventObject& /*event*/) override { contain(reactions_.to_focus); }
    void SAL_CALL windowOpened(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL windowClosed(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL windowMinimized(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL windowNormalized(const css::lang::EventObject& /*event*/) override {}
    void SAL_CALL windowDeactivated(const css::lang::EventObject& /*event*/) override { contain(reactions_.to_focus); }
    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    WindowReactions reactions_;
};

} // namespace

Reference<css::awt::XDialog> load_dialog(const View& view, const OUString& name) {
    const css::beans::NamedValue parent("ParentWindow",
                                        Any(as<css::awt::XWindowPeer>(view.frame->getContainerWindow())));
    return as<css::awt::XDialog>(
        css::awt::DialogProvider2::create(view.context)->createDialogWithArguments(dialog_url(name), {&parent, 1}));
}

void watch_window(const Reference<css::awt::XDialog>& dialog, WindowReactions reactions) {
    as<css::awt::XTopWindow>(dialog)->addTopWindowListener(new WindowWatcher(std::move(reactions)));
}

} // namespace pyforcalc::ui
