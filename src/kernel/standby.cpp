#include "kernel/standby.hpp"

#include "environment/interpreter.hpp"

namespace pyforcalc::kernel {

Standby::Standby(std::filesystem::path package, environment::PlacesCache places, Order order, Seconds longest_wait,
                 FindLibraries find)
    : package_(std::move(package)), places_(std::move(places)), order_(std::move(order)), longest_wait_(longest_wait),
      thread_([this, own = std::move(find)](const std::stop_token& stop) { stand_by(stop, own); }) {}

bool Standby::finish_by(platform::Deadline pause) {
    is_awaited_ = true;
    std::unique_lock hold(lock_);
    return changed_.wait_until(hold, pause, [&] { return has_finished(); });
}

std::unique_ptr<Worker> Standby::take() {
    const std::lock_guard hold(lock_);
    return std::move(worker_);
}

void Standby::stand_by(const std::stop_token& stop, const FindLibraries& find) {
    auto worker = prepare(stop, find);
    std::unique_lock hold(lock_);
    worker_ = std::move(worker);
    has_finished_ = true;
    changed_.notify_all();
    changed_.wait_for(hold, stop, longest_wait_, [] { return false; });
    worker_.reset();
}

// A kernel that gets no worker starts its own, and then tells the user what is wrong.
std::unique_ptr<Worker> Standby::prepare(const std::stop_token& stop, const FindLibraries& find) try {
    const IsCancelled is_late = [&] { return is_awaited_ || stop.stop_requested(); };
    const auto libraries = find(is_late);
    if (libraries.empty() || is_late() || environment::choose_interpreter(order_.interpreter).is_command()) {
        return nullptr;
    }
    const Seconds timeout(order_.limits.timeout_seconds);
    auto worker = start_worker(package_, order_.interpreter, order_.limits, order_.access, places_);
    worker->cancel_when([stop] { return stop.stop_requested() ? throw Abandoned() : false; });
    worker->configure({.cells_out = 1, .picture_bytes = 0, .output_bytes = kilobyte, .policy = {}}, timeout);
    for (const auto& library : libraries) {
        // A library that is half imported would fail in odd ways.
        if (!is_late() && std::holds_alternative<codec::Failure>(
                              worker->ask({.service = u"preload", .text = library}, timeout).result)) {
            return nullptr;
        }
    }
    return worker;
} catch (const std::exception&) {
    return nullptr;
}

} // namespace pyforcalc::kernel
