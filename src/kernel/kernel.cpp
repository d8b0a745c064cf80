#include "kernel/kernel.hpp"

#include "codec/egress.hpp"
#include "codec/svg_check.hpp"
#include "kernel/launch.hpp"
#include "kernel/worker.hpp"

#include <algorithm>

namespace pyforcalc::kernel {
namespace {

// The worker checks these too, sooner; but it runs other people's code.
void check_result(const codec::Result& result, const Limits& limits) {
    if (const auto cells = codec::shown_shape(result).cells(); cells > std::max<std::uint64_t>(limits.cells_out, 1)) {
        throw Refusal("The result holds " + std::to_string(cells) + " cells, over the limit of " +
                      std::to_string(limits.cells_out) + " cells out (setting CellsOut)");
    }
    const auto* image = std::get_if<codec::Image>(&result);
    if (image != nullptr && image->bytes.size() > limits.picture_bytes) {
        throw Refusal("The picture is over the limit of " + std::to_string(limits.picture_bytes / megabyte) +
                      " MB (setting PictureMegabytes)");
    }
    if (image != nullptr && image->format == codec::ImageFormat::svg) {
        if (const auto fault = codec::svg_fault(image->bytes)) {
            throw Refusal("The SVG picture is refused: " + *fault);
        }
    }
}

void cut_to_limit(std::string& text, const Limits& limits) {
    // Leaves room for the worker's own note that it cut the text.
    if (const auto longest = limits.output_bytes + 32 * kilobyte; text.size() > longest) {
        text.resize(longest);
        text += "\n[cut at the output limit (setting OutputKilobytes)]";
        text.shrink_to_fit();
    }
}

} // namespace

Kernel::Kernel(std::filesystem::path package) : package_(std::move(package)) {}

Kernel::~Kernel() = default;

Outcome Kernel::run(const codec::Call& call, const Settings& settings) {
    try {
        apply(settings);
        auto reply = ready_worker().call(call, Seconds(limits_.timeout_seconds));
        check_result(reply.result, limits_);
        cut_to_limit(reply.output, limits_);
        if (auto* failure = std::get_if<codec::Failure>(&reply.result)) {
            cut_to_limit(failure->message, limits_);
            cut_to_limit(failure->traceback, limits_);
        }
        return {.result = std::move(reply.result), .output = std::move(reply.output)};
    } catch (const Refusal& refusal) {
        return Outcome::of_failure(refusal.what());
    } catch (const WorkerLost& loss) {
        stop();
        return {.result = loss.failure()};
    } catch (const std::exception& error) {
        // The stream may be in mid-frame.
        stop();
        return Outcome::of_failure(error.what());
    }
}

void Kernel::stop() {
    worker_.reset();
}

void Kernel::apply(const Settings& settings) {
    if (settings_ == settings) {
        return;
    }
    const auto limits = effective_limits(settings.limits);
    if (!settings_ || settings_->interpreter != settings.interpreter || limits_.memory_bytes != limits.memory_bytes) {
        stop();
    }
    settings_ = settings;
    limits_ = limits;
}

Worker& Kernel::ready_worker() {
    // A worker that ended between calls took no code with it, so replacing it hides nothing.
    if (worker_ && !worker_->is_waiting()) {
        stop();
    }
    const Seconds timeout(limits_.timeout_seconds);
    const auto& settings = settings_.value();
    if (!worker_) {
        // A short time limit is meant for the code, not for a cold start.
        worker_ = std::make_unique<Worker>(plan_launch(package_, settings.interpreter, limits_.memory_bytes),
                                           std::clamp(timeout, Seconds(3), Seconds(60)));
    }
    worker_->configure({.cells_out = limits_.cells_out,
                        .picture_bytes = limits_.picture_bytes,
                        .output_bytes = limits_.output_bytes,
                        .policy = settings.wire},
                       timeout);
    return *worker_;
}

} // namespace pyforcalc::kernel
