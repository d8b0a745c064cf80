#include "office/alarm.hpp"

#include "office/listeners.hpp"

#include <com/sun/star/awt/XRequestCallback.hpp>

#include <atomic>
#include <thread>

namespace pyforcalc::calc {

struct Alarm::State {
    Reference<css::awt::XRequestCallback> main_loop;
    std::function<void()> ring;
    std::atomic<bool> disabled = false;
    std::atomic<bool> is_set = false;
};

Alarm::Alarm(const Reference<XComponentContext>& context, std::function<void()> ring)
    : state_(std::make_shared<State>()) {
    state_->main_loop = create<css::awt::XRequestCallback>(context, "com.sun.star.awt.AsyncCallback");
    state_->ring = std::move(ring);
}

void Alarm::set(std::chrono::milliseconds delay) {
    if (state_->is_set || state_->disabled) {
        return;
    }
    const auto on_main_thread = [state = state_] {
        state->is_set = false;
        if (!state->disabled) {
            state->ring();
        }
    };
    state_->is_set = true;
    // Detached, because whoever would join it holds the office's lock, which it may need.
    try {
        std::thread([state = state_, callback = on_callback(on_main_thread), delay] {
            std::this_thread::sleep_for(delay);
            if (!state->disabled) {
                if (const auto error = error_of([&] { state->main_loop->addCallback(callback, Any()); })) {
                    log_error(*error);
                    state->is_set = false; // so that the next set() tries again
                }
            }
        }).detach();
    } catch (...) {
        state_->is_set = false;
        throw;
    }
}

void Alarm::disable() {
    state_->disabled = true;
}

} // namespace pyforcalc::calc
