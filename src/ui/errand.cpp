#include "ui/errand.hpp"

#include <mutex>
#include <thread>

namespace pyforcalc::ui {
namespace {

constexpr std::chrono::milliseconds between_looks(50);

} // namespace

struct Errand::Progress {
    std::mutex mutex;
    std::vector<std::string> lines;
    bool is_done = false;
};

Errand::Errand(const Reference<XComponentContext>& context, Work work, Hear hear)
    : progress_(std::make_shared<Progress>()), hear_(std::move(hear)), alarm_(context, [this] { look(); }) {
    std::thread([progress = progress_, work = std::move(work)] {
        const auto say = [&](std::string line) {
            const std::lock_guard lock(progress->mutex);
            progress->lines.push_back(std::move(line));
        };
        if (const auto error = error_of([&] { work(say); })) {
            contain([&] { say(*error); });
        }
        const std::lock_guard lock(progress->mutex);
        progress->is_done = true;
    }).detach();
    alarm_.set(between_looks);
}

void Errand::look() {
    std::unique_lock lock(progress_->mutex);
    const auto lines = progress_->lines;
    is_done_ = progress_->is_done;
    lock.unlock();
    if (!is_done_) {
        alarm_.set(between_looks);
    }
    if (std::exchange(lines_heard_, lines.size()) != lines.size() || is_done_) {
        hear_(lines, is_done_);
    }
}

} // namespace pyforcalc::ui
