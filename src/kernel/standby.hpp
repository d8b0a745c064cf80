#pragma once

#include "kernel/launch.hpp"

#include <condition_variable>
#include <thread>

namespace pyforcalc::kernel {

// A worker that starts, and imports libraries, before a call needs it. It runs nothing of a workbook's, so it suits any
// kernel that would have started the same one.
class Standby {
public:
    struct Order {
        std::string interpreter;
        Limits limits; // the effective ones
        Access access;

        bool operator==(const Order&) const = default;
    };
    // Runs on the standby's thread, and should give up once `is_late`. With no library, no worker starts.
    using FindLibraries = std::function<std::vector<std::u16string>(const IsCancelled& is_late)>;

    Standby(std::filesystem::path package, environment::PlacesCache places, Order order, Seconds longest_wait,
            FindLibraries find);

    [[nodiscard]] const Order& order() const { return order_; }
    [[nodiscard]] bool has_finished() const { return has_finished_; }
    // Lets no further import begin. False if one is still going on at `pause`.
    bool finish_by(platform::Deadline pause);
    // Once it has finished. Null if anything went wrong, or if it has waited too long.
    std::unique_ptr<Worker> take();

private:
    void stand_by(const std::stop_token& stop, const FindLibraries& find);
    std::unique_ptr<Worker> prepare(const std::stop_token& stop, const FindLibraries& find);

    std::filesystem::path package_;
    environment::PlacesCache places_;
    Order order_;
    Seconds longest_wait_;
    std::atomic<bool> is_awaited_ = false;
    std::mutex lock_;
    std::condition_variable_any changed_;
    std::atomic<bool> has_finished_ = false;
    std::unique_ptr<Worker> worker_;
    std::jthread thread_; // last, so that it ends first
};

} // namespace pyforcalc::kernel
