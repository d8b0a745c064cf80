#include "ui/spills/dispatch.hpp"

#include "office/audience.hpp"
#include "office/main_thread.hpp"
#include "office/scoped.hpp"
#include "platform/system.hpp"
#include "ui/spills/edits.hpp"
#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/frame/XNotifyingDispatch.hpp>
#include <com/sun/star/view/XSelectionSupplier.hpp>
#include <cppuhelper/implbase1.hxx>
#include <cppuhelper/implbase2.hxx>
#include <rtl/ref.hxx>

#include <algorithm>
#include <mutex>

namespace pyforcalc::ui {
namespace {

bool meets_a_spill(const View& view, const OUString& command, const CommandArguments& arguments = {}) {
    bool meets = false;
    // A window that is closing has no selection.
    error_of([&] { meets = static_cast<bool>(spill_edit_for(view, command, arguments)); });
    return meets;
}

// Passes a command's state on to a menu or button. Calc says nothing as the cursor goes from a spill to another array.
class StatusRelay : public cppu::WeakImplHelper2<css::frame::XStatusListener, css::view::XSelectionChangeListener> {
public:
    StatusRelay(View view, const Reference<css::frame::XStatusListener>& target, const css::util::URL& url)
        : view_(std::move(view)), target_(target), command_(url.Path) {}

    [[nodiscard]] bool serves(const Reference<css::frame::XStatusListener>& target) const {
        return target.get() == target_.get();
    }

    void SAL_CALL statusChanged(const css::frame::FeatureStateEvent& state) override {
        state_ = state;
        pass_on();
    }

    void SAL_CALL selectionChanged(const css::lang::EventObject& /*event*/) override {
        if (state_ && state_->IsEnabled == 0) {
            pass_on();
        }
    }

    void SAL_CALL disposing(const css::lang::EventObject& /*event*/) override { state_.reset(); }

private:
    void pass_on() {
        auto state = state_.value_or(css::frame::FeatureStateEvent());
        state.IsEnabled = static_cast<sal_Bool>(state.IsEnabled != 0 || meets_a_spill(view_, command_));
        contain([&] { Reference(target_)->statusChanged(state); });
    }

    View view_;
    Reference<css::frame::XStatusListener> target_;
    OUString command_;
    std::optional<css::frame::FeatureStateEvent> state_;
};

class SpillDispatch : public cppu::WeakImplHelper1<css::frame::XNotifyingDispatch> {
public:
    SpillDispatch(View view, ResultReaders readers, const Reference<css::frame::XDispatch>& original)
        : view_(std::move(view)), readers_(std::move(readers)), original_(original),
          selection_(view_.frame->getController(), css::uno::UNO_QUERY) {}

    void SAL_CALL dispatch(const css::util::URL& url, const Sequence<css::beans::PropertyValue>& arguments) override {
        dispatchWithNotification(url, arguments, {});
    }

    void SAL_CALL dispatchWithNotification(const css::util::URL& url,
                                           const Sequence<css::beans::PropertyValue>& arguments,
                                           const Reference<css::frame::XDispatchResultListener>& listener) override {
        const Reference<css::frame::XDispatch> alive(this);
        bool has_run = false;
        const auto run = [&](const Sequence<css::beans::PropertyValue>& with) {
            has_run = true;
            const Reference<css::frame::XNotifyingDispatch> notifying(original_, css::uno::UNO_QUERY);
            if (listener.is() && notifying.is()) {
                notifying->dispatchWithNotification(url, with, listener);
            } else {
                original_->dispatch(url, with);
            }
        };
        const auto error = error_of([&] {
            readers_.await_results_for(url.Path);
            if (is_recalculation(url.Path) && !view_.document().calculates_automatically()) {
                run(at_once(arguments));
                calc::run_on_main_thread(view_.context, [&] { view_.workbook()->note_recalculation(); });
                return;
            }
            if (!meets_a_spill(view_, url.Path, arguments)) {
                run(arguments);
                return;
            }
            const bool is_for_a_person = calc::office_has_windows() && platform::is_main_thread() &&
                                         calc::calculates_for_a_person(view_.document());
            calc::run_on_main_thread(view_.context, [&] {
                const auto awaiting = calc::Office::get(view_.context)->await_python(!is_for_a_person);
                view_.workbook()->settle_unless_slow(); // a spill may be about to change its size
                if (const auto edit = spill_edit_for(view_, url.Path, arguments)) {
                    edit([&] { run(at_once(arguments)); });
                } else {
                    run(arguments);
                }
            });
        });
        if (error) {
            contain([&] { view_.warn(*error); });
        }
        if (!has_run && listener.is()) {
            contain([&] { listener->dispatchFinished({}); });
        }
    }

    void SAL_CALL addStatusListener(const Reference<css::frame::XStatusListener>& listener,
                                    const css::util::URL& url) override {
        contain([&] {
            const rtl::Reference relay(new StatusRelay(view_, listener, url));
            remember(relay);
            original_->addStatusListener(relay.get(), url);
            if (selection_.is()) {
                selection_->addSelectionChangeListener(relay.get());
            }
        });
    }

    void SAL_CALL removeStatusListener(const Reference<css::frame::XStatusListener>& listener,
                                       const css::util::URL& url) override {
        const auto relay = forget(listener);
        if (!relay.is()) {
            return;
        }
        contain([&] {
            original_->removeStatusListener(relay.get(), url);
            if (selection_.is()) {
                selection_->removeSelectionChangeListener(relay.get());
            }
        });
    }

private:
    void remember(const rtl::Reference<StatusRelay>& relay) {
        const std::scoped_lock lock(mutex_);
        relays_.push_back(relay);
    }

    rtl::Reference<StatusRelay> forget(const Reference<css::frame::XStatusListener>& listener) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(relays_, [&](const auto& relay) { return relay->serves(listener); });
        if (found == relays_.end()) {
            return {};
        }
        auto relay = std::exchange(*found, {});
        relays_.erase(found);
        return relay;
    }

    static Sequence<css::beans::PropertyValue> at_once(Sequence<css::beans::PropertyValue> arguments) {
        const auto count = arguments.getLength();
        arguments.realloc(count + 1);
        arguments.getArray()[count].Name = "SynchronMode";
        arguments.getArray()[count].Value <<= true;
        return arguments;
    }

    View view_;
    ResultReaders readers_;
    Reference<css::frame::XDispatch> original_;
    Reference<css::view::XSelectionSupplier> selection_;
    std::mutex mutex_; // another program's calls hold no lock
    std::vector<rtl::Reference<StatusRelay>> relays_;
};

} // namespace

Reference<css::frame::XDispatch> past_spills(const View& view, const ResultReaders& readers,
                                             const Reference<css::frame::XDispatch>& original) {
    return new SpillDispatch(view, readers, original);
}

} // namespace pyforcalc::ui
