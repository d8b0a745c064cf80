#include "office/main_thread.hpp"

#include "office/listeners.hpp"
#include "platform/system.hpp"

#include <com/sun/star/awt/XRequestCallback.hpp>

#include <atomic>
#include <future>

namespace pyforcalc::calc {

void post_to_main_thread(const Reference<XComponentContext>& context, std::function<void()> work) {
    create<css::awt::XRequestCallback>(context, "com.sun.star.awt.AsyncCallback")
        ->addCallback(on_callback(std::move(work)), Any());
}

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
    post_to_main_thread(context, [request] {
        if (!request->taken.exchange(true)) {
            request->task();
        }
    });
    // A caller that holds the office's lock would wait for ever.
    constexpr std::chrono::minutes time_to_begin(2);
    if (done.wait_for(time_to_begin) == std::future_status::timeout && !request->taken.exchange(true)) {
        throw std::runtime_error("LibreOffice is busy");
    }
    done.get();
}

} // namespace pyforcalc::calc
