#include "workbook/advice_python.hpp"

#include "codec/utf.hpp"
#include "environment/interpreter.hpp"
#include "office/uno.hpp"

#include <array>
#include <span>
#include <thread>

namespace pyforcalc::calc {
namespace {

constexpr std::chrono::minutes longest_idleness(15);

// What is slow only the first time. Each is a request of its own, so that a question waits for one at most.
constexpr std::array<std::u16string_view, 2> warming_requests{uR"({"warm": "pandas"})", uR"({"warm": "jedi"})"};

codec::Result ask_in_sandbox(kernel::Kernel& kernel, AdvicePython::Setup setup, std::u16string_view request) {
    codec::Result reply;
    const auto error = error_of([&] {
        if (!kernel.has_worker() && environment::choose_interpreter(setup.settings.interpreter).is_command()) {
            throw kernel::Refusal("The code isn't checked as you type, because the interpreter is a command, which "
                                  "can't be sandboxed");
        }
        setup.access.is_trusted = false;
        kernel.use_access(setup.access);
        kernel.end_round();
        reply = kernel.ask({.service = u"advice", .text = std::u16string(request)}, setup.settings).result;
    });
    return error ? codec::Failure{.message = *error} : reply;
}

} // namespace

// The cache is copied, because the office goes on using its own meanwhile.
AdvicePython::AdvicePython(std::filesystem::path package, const environment::PlacesCache& places)
    : package_(std::move(package)), places_(places) {}

std::shared_ptr<const AdvicePython::Exchange> AdvicePython::ask(Setup setup, std::u16string request) {
    auto exchange = std::make_shared<Exchange>(std::move(setup), std::move(request));
    const std::lock_guard lock(mutex_);
    if (!has_thread_ && !has_ended_) {
        std::thread([self = shared_from_this()] { contain([&] { self->serve(); }); }).detach();
        has_thread_ = true;
    }
    waiting_.push_back(exchange);
    news_.notify_one();
    return exchange;
}

void AdvicePython::end() {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
    news_.notify_one();
}

void AdvicePython::serve() {
    kernel::Kernel kernel(package_, std::make_shared<environment::PlacesCache>(places_));
    kernel.cancel_when([this] { return has_ended_.load(); });
    Setup setup;
    std::span<const std::u16string_view> to_warm;
    while (true) {
        if (const auto exchange = next_exchange(to_warm.empty())) {
            if (!kernel.has_worker() || exchange->setup != setup) {
                setup = exchange->setup;
                to_warm = warming_requests;
            }
            exchange->reply = ask_in_sandbox(kernel, setup, exchange->request);
            exchange->is_answered = true;
        } else if (to_warm.empty()) {
            return;
        } else {
            ask_in_sandbox(kernel, setup, to_warm.front());
            to_warm = to_warm.subspan(1);
        }
        if (!kernel.has_worker()) {
            to_warm = {};
        }
    }
}

std::shared_ptr<AdvicePython::Exchange> AdvicePython::next_exchange(bool may_wait) {
    std::unique_lock lock(mutex_);
    std::shared_ptr<Exchange> next;
    const auto has_news = [&] {
        for (; !next && !has_ended_ && !waiting_.empty(); waiting_.pop_front()) {
            next = waiting_.front().lock();
        }
        return next || has_ended_;
    };
    if (!has_news() && may_wait) {
        news_.wait_for(lock, longest_idleness, has_news);
    }
    has_thread_ = next || !may_wait;
    return next;
}

} // namespace pyforcalc::calc
