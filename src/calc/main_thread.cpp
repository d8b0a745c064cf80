#include "calc/main_thread.hpp"

#include "calc/listeners.hpp"
#include "platform/system.hpp"

#include <com/sun/star/awt/XRequestCallback.hpp>

#include <atomic>
#include <future>

namespace pyforcalc::calc {

void run_on_main_thread(const Reference<XComponentContext>& context, const std::function<void()>& work) {
    if (platform::is_main_thread()) {
        work();
        return;
    }
    struct Request {
        std::packaged_task<void()> task;
        std::atomic<bool> taken = false;
    };
    const auto request = std::make_shared<Request>();
    request->task = std::packaged_task<void()>(work);
    auto done = request->task.get_future();
    const auto callback = on_callback([request] {
        if (!request->taken.exchange(true)) {
            request->task();
        }
    });
    create<css::awt::XRequestCallback>(context, "com.sun.star.awt.AsyncCallback")->addCallback(callback, Any());
    // A caller that holds the office's lock would wait for ever.
    constexpr std::chrono::minutes time_to_begin(2);
    if (done.wait_for(time_to_begin) == std::future_status::timeout && !request->taken.exchange(true)) {
        throw std::runtime_error("LibreOffice is busy");
    }
    done.get();
}

} // namespace pyforcalc::calc
