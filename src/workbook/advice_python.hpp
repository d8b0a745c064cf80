#pragma once

#include "kernel/kernel.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace pyforcalc::calc {

// The sandboxed Python that answers the service `advice`, on a thread of its own. The first request starts both, and
// they end when none has come for a long while. No method waits for Python.
class AdvicePython : public std::enable_shared_from_this<AdvicePython> {
public:
    struct Setup {
        kernel::Settings settings;
        kernel::Access access{}; // never trusted, whatever it says

        bool operator==(const Setup&) const = default;
    };
    struct Exchange {
        Setup setup;
        std::u16string request;
        codec::Result reply{}; // read it only once it is answered
        std::atomic<bool> is_answered = false;
    };

    AdvicePython(std::filesystem::path package, const environment::PlacesCache& places);

    // A request that nobody holds any more when its turn comes is left out.
    std::shared_ptr<const Exchange> ask(Setup setup, std::u16string request);
    // For good.
    void end();

private:
    void serve();
    // Null if there is none, and `may_wait` is false or the thread is to end.
    std::shared_ptr<Exchange> next_exchange(bool may_wait);

    std::filesystem::path package_;
    environment::PlacesCache places_;
    std::atomic<bool> has_ended_ = false;
    std::mutex mutex_;
    std::condition_variable news_;
    std::deque<std::weak_ptr<Exchange>> waiting_;
    bool has_thread_ = false;
};

} // namespace pyforcalc::calc
