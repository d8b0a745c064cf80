#include "kernel/kernel.hpp"

#include "codec/egress.hpp"
#include "codec/svg_check.hpp"
#include "kernel/handle_text.hpp"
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

// Turns the loss of the worker into a failure, and leaves no worker then.
template <typename Request>
codec::Reply reply_or_loss(std::unique_ptr<Worker>& worker, Request request) {
    try {
        return request(*worker);
    } catch (const WorkerLost& loss) {
        worker.reset();
        return {.result = loss.failure()};
    }
}

} // namespace

Kernel::Kernel(std::filesystem::path package) : package_(std::move(package)) {}

Kernel::~Kernel() = default;

Outcome Kernel::run(const codec::Call& call, const Settings& settings) {
    try {
        apply(settings);
        std::string earlier_output;
        auto obstacle = prepare(call, earlier_output);
        auto reply = obstacle ? codec::Reply{.result = std::move(*obstacle)} : run_prepared(call);
        reply.output.insert(0, earlier_output);
        check_result(reply.result, limits_);
        cut_to_limit(reply.output, limits_);
        if (auto* failure = std::get_if<codec::Failure>(&reply.result)) {
            cut_to_limit(failure->message, limits_);
            cut_to_limit(failure->traceback, limits_);
            if (failure->message.starts_with("MemoryError") || failure->message.starts_with("_ArrayMemoryError")) {
                failure->message += ". Python is held to " + describe_memory_limit(limits_.memory_bytes);
            }
        }
        return {.result = std::move(reply.result), .output = std::move(reply.output)};
    } catch (const Refusal& refusal) {
        return Outcome::of_failure(refusal.what());
    } catch (const WorkerLost& loss) {
        worker_.reset();
        return {.result = loss.failure()};
    } catch (const std::exception& error) {
        // The stream may be in mid-frame.
        worker_.reset();
        return Outcome::of_failure(error.what());
    }
}

void Kernel::use_scripts(codec::Scripts scripts) {
    if (scripts != scripts_) {
        scripts_ = std::move(scripts);
        start_afresh();
    }
}

void Kernel::use_access(Access access) {
    if (access != access_) {
        access_ = std::move(access);
        start_afresh();
    }
}

void Kernel::start_afresh() {
    worker_.reset();
    script_failure_.reset();
    restore_faults_.clear();
}

void Kernel::release_unwanted() {
    std::erase_if(restore_faults_, [&](const auto& fault) { return fault.first.expired(); });
    try {
        if (worker_) {
            worker_->release_unless([&](codec::HandleId id) { return handles_.belongs_in_worker(id); },
                                    Seconds(limits_.timeout_seconds));
        }
    } catch (const WorkerLost&) {
        worker_.reset();
    }
}

void Kernel::stop() {
    start_afresh();
    handles_ = Handles();
}

// Gives the worker the scripts, and whatever the call's handles stand for.
std::optional<codec::Failure> Kernel::prepare(const codec::Call& call, std::string& output) {
    if (script_failure_) {
        return script_failure_;
    }
    if (!ready_worker().has_run_scripts() && scripts_ != codec::Scripts{}) {
        if (script_failure_ = run_scripts(output); script_failure_) {
            return script_failure_;
        }
    }
    for (const auto& argument : call.arguments) {
        const auto* id = std::get_if<codec::HandleId>(&argument);
        if (id == nullptr) {
            continue;
        }
        if (auto failure = restore(handles_.use(*id))) {
            return failure;
        }
    }
    return std::nullopt;
}

std::optional<codec::Failure> Kernel::run_scripts(std::string& output) {
    auto reply = reply_or_loss(
        worker_, [&](Worker& worker) { return worker.run_scripts(scripts_, Seconds(limits_.timeout_seconds)); });
    output = std::move(reply.output);
    auto* failure = std::get_if<codec::Failure>(&reply.result);
    if (failure == nullptr) {
        return std::nullopt;
    }
    if (!worker_ || worker_->timed_out()) {
        failure->message += " (initialization script)";
    }
    worker_.reset();
    cut_to_limit(failure->message, limits_);
    cut_to_limit(failure->traceback, limits_);
    return std::move(*failure);
}

// Inputs first, and without recursion: a column of objects may each be made from the one above.
std::optional<codec::Failure> Kernel::restore(const HeldPtr& held) {
    const Seconds timeout(limits_.timeout_seconds);
    for (std::vector<HeldPtr> pending{held}; !pending.empty();) {
        const Held& next = *pending.back();
        if (worker_->holds(next.id)) {
            pending.pop_back();
            continue;
        }
        if (const auto fault = restore_faults_.find(pending.back()); fault != restore_faults_.end()) {
            return fault->second;
        }
        const auto missing =
            std::ranges::find_if(next.inputs, [&](const HeldPtr& input) { return !worker_->holds(input->id); });
        if (missing != next.inputs.end()) {
            pending.push_back(*missing);
            continue;
        }
        auto reply = reply_or_loss(worker_, [&](Worker& worker) {
            const auto* call = std::get_if<codec::Call>(&next.source);
            return call != nullptr ? worker.call(*call, next.id, timeout)
                                   : worker.hold(next.id, std::get<codec::HeldRange>(next.source), timeout);
        });
        if (auto* failure = std::get_if<codec::Failure>(&reply.result)) {
            if (std::holds_alternative<codec::Call>(next.source)) {
                failure->message = "An argument's PY.OBJECT had to run again, and failed: " + failure->message;
            }
            if (!worker_ || worker_->timed_out()) {
                restore_faults_.emplace(pending.back(), *failure);
            }
            return std::move(*failure);
        }
    }
    return std::nullopt;
}

codec::Reply Kernel::run_prepared(const codec::Call& call) {
    const auto id = call.keeps_result ? random_handle_id() : codec::HandleId{};
    auto reply = worker_->call(call, id, Seconds(limits_.timeout_seconds));
    if (call.keeps_result && !std::holds_alternative<codec::Failure>(reply.result)) {
        const auto text = handles_.add_object(id, codec::first_shown(reply.result).text, call);
        reply.result = codec::Grid::of_one(codec::Cell::of_text(text));
    }
    return reply;
}

void Kernel::apply(const Settings& settings) {
    if (settings_ == settings) {
        return;
    }
    const auto limits = effective_limits(settings.limits);
    if (!settings_ || settings_->interpreter != settings.interpreter || limits_.memory_bytes != limits.memory_bytes ||
        limits_.scratch_bytes != limits.scratch_bytes) {
        worker_.reset();
    }
    script_failure_.reset();
    restore_faults_.clear();
    settings_ = settings;
    limits_ = limits;
}

Worker& Kernel::ready_worker() {
    // A worker that ended between calls took no code with it, so replacing it hides nothing.
    if (worker_ && !worker_->is_waiting()) {
        worker_.reset();
    }
    const Seconds timeout(limits_.timeout_seconds);
    const auto& settings = settings_.value();
    if (!worker_) {
        worker_ = start_worker(package_, settings.interpreter, limits_, access_);
    }
    worker_->configure({.cells_out = limits_.cells_out,
                        .picture_bytes = limits_.picture_bytes,
                        .output_bytes = limits_.output_bytes,
                        .policy = settings.wire},
                       timeout);
    return *worker_;
}

} // namespace pyforcalc::kernel
