#include "ui/registration/view_listener.hpp"

#include "office/listeners.hpp"
#include "office/main_thread.hpp"
#include "ui/editor/editor.hpp"
#include "ui/query_dispatches.hpp"
#include "ui/spills/dispatch.hpp"
#include "ui/spills/edits.hpp"
#include "ui/spills/readers.hpp"
#include "ui/spills/typing.hpp"

#include <com/sun/star/awt/MouseButton.hpp>
#include <com/sun/star/awt/XUserInputInterception.hpp>
#include <com/sun/star/frame/XDispatchProviderInterception.hpp>
#include <com/sun/star/sheet/XCellAddressable.hpp>
#include <com/sun/star/sheet/XEnhancedMouseClickBroadcaster.hpp>
#include <cppuhelper/implbase3.hxx>
#include <rtl/ref.hxx>

namespace pyforcalc::ui {
namespace {

class ViewListener : public cppu::WeakImplHelper3<css::frame::XDispatchProviderInterceptor, css::awt::XKeyHandler,
                                                  css::awt::XEnhancedMouseClickHandler> {
    using Provider = Reference<css::frame::XDispatchProvider>;

public:
    explicit ViewListener(const View& view) : view_(view), readers_(view), typing_(std::make_unique<Typing>(view)) {}

    // The frame may go on to show another document.
    void detach() {
        typing_.reset();
        as<css::frame::XDispatchProviderInterception>(view_.frame)->releaseDispatchProviderInterceptor(this);
    }

    Reference<css::frame::XDispatch> SAL_CALL queryDispatch(const css::util::URL& url, const OUString& target,
                                                            sal_Int32 flags) override {
        Reference<css::frame::XDispatch> dispatch;
        contain([&] {
            dispatch = next_.is() ? next_->queryDispatch(url, target, flags) : nullptr;
            if (dispatch.is() && url.Protocol == ".uno:" &&
                (may_meet_a_spill(url.Path) || reads_results(url.Path) || is_recalculation(url.Path))) {
                dispatch = past_spills(view_, readers_, dispatch);
            }
        });
        return dispatch;
    }

    Sequence<Reference<css::frame::XDispatch>>
        SAL_CALL queryDispatches(const Sequence<css::frame::DispatchDescriptor>& requests) override {
        return query_dispatches(*this, requests);
    }

    Provider SAL_CALL getSlaveDispatchProvider() override { return next_; }
    void SAL_CALL setSlaveDispatchProvider(const Provider& provider) override { next_ = provider; }
    Provider SAL_CALL getMasterDispatchProvider() override { return previous_; }
    void SAL_CALL setMasterDispatchProvider(const Provider& provider) override { previous_ = provider; }

    // A key handler says 1 to keep an event from Calc, and a click handler says 0.
    sal_Bool SAL_CALL keyPressed(const css::awt::KeyEvent& key) override {
        bool is_taken = false;
        contain([&] { is_taken = offer_key_to_editor(view_, key); });
        if (typing_ && !is_taken) {
            contain([&] { typing_->note_key(key); });
        }
        return static_cast<sal_Bool>(is_taken);
    }

    sal_Bool SAL_CALL keyReleased(const css::awt::KeyEvent& /*key*/) override { return 0; }

    sal_Bool SAL_CALL mousePressed(const css::awt::EnhancedMouseEvent& click) override {
        opens_editor_ = false;
        contain([&] {
            opens_editor_ = click.ClickCount == 2 && click.Buttons == css::awt::MouseButton::LEFT &&
                            Reference<css::sheet::XCellAddressable>(click.Target, css::uno::UNO_QUERY).is() &&
                            spill_edit_for(view_, "SetInputMode");
        });
        return static_cast<sal_Bool>(!opens_editor_);
    }

    sal_Bool SAL_CALL mouseReleased(const css::awt::EnhancedMouseEvent& /*click*/) override {
        if (!std::exchange(opens_editor_, false)) {
            return 1;
        }
        contain([&] {
            calc::post_to_main_thread(view_.context, [view = view_] { view.dispatch("org.pyforcalc:EditCell"); });
        });
        return 0;
    }

    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override {}

private:
    View view_;
    ResultReaders readers_;
    std::unique_ptr<Typing> typing_;
    Provider next_;
    Provider previous_;
    bool opens_editor_ = false;
};

} // namespace

void listen_for_spill_edits(const View& view) {
    const auto controller = view.frame->getController();
    const rtl::Reference listener(new ViewListener(view));
    controller->addEventListener(calc::on_disposing([listener] { listener->detach(); }));
    as<css::frame::XDispatchProviderInterception>(view.frame)->registerDispatchProviderInterceptor(listener.get());
    as<css::awt::XUserInputInterception>(controller)->addKeyHandler(listener.get());
    as<css::sheet::XEnhancedMouseClickBroadcaster>(controller)->addEnhancedMouseClickHandler(listener.get());
}

} // namespace pyforcalc::ui
