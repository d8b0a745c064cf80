#include "kernel/kernel.hpp"

#include "codec/egress.hpp"
#include "kernel/handle_text.hpp"
#include "kernel/launch.hpp"
#include "kernel/pool.hpp"
#include "kernel/result_limits.hpp"
#include "kernel/standby.hpp"

#include <algorithm>

namespace pyforcalc::kernel {

Kernel::Kernel(std::filesystem::path package, std::shared_ptr<environment::PlacesCache> places)
    : package_(std::move(package)), places_(std::move(places)) {}

Kernel::~Kernel() = default;

// Turns the loss of the worker into a failure, and leaves no worker then.
template <typename Request>
codec::Reply Kernel::ask_worker(Seconds timeout, Request request) {
    if (!is_paused()) {
        request_start_ = platform::Clock::now();
    }
    try {
        worker_->pause_at(pause_);
        auto reply = request(*worker_, timeout);
        if (worker_->timed_out()) {
            lost_in_call_ = timeout;
        }
        return reply;
    } catch (const WorkerLost& loss) {
        worker_.reset();
        lost_in_call_ = std::min<Seconds>(platform::Clock::now() - request_start_, timeout);
        return {.result = loss.failure()};
    }
}

Outcome Kernel::run(const codec::Call& call, const Settings& settings, const Meanwhile& meanwhile) {
    return run_until(platform::Deadline::max(), call, settings, meanwhile).value();
}

std::optional<Outcome> Kernel::run_until(platform::Deadline pause, const codec::Call& call, const Settings& settings,
                                         const Meanwhile& meanwhile) {
    if (is_paused()) {
        worker_.reset();
    }
    pause_ = pause;
    return advance(call, settings, meanwhile);
}

std::optional<Outcome> Kernel::resume_until(platform::Deadline pause, const codec::Call& call,
                                            const Settings& settings) {
    pause_ = pause;
    return advance(call, settings, {});
}

Outcome Kernel::ask(const codec::ServiceRequest& request, const Settings& settings) {
    if (is_paused()) {
        worker_.reset();
    }
    pause_ = platform::Deadline::max();
    const auto send = [&] {
        return ask_worker(breaker_.time_allowed(Seconds(limits_.timeout_seconds)),
                          [&](Worker& worker, Seconds timeout) { return worker.ask(request, timeout); });
    };
    return advance({.code = request.service, .arguments = {}, .send = send}, settings).value();
}

std::optional<Outcome> Kernel::advance(const codec::Call& call, const Settings& settings, const Meanwhile& meanwhile) {
    const auto send = [&] { return run_prepared(call, meanwhile); };
    return advance({.code = call.code, .arguments = call.arguments, .send = std::cref(send)}, settings);
}

// After a pause it takes the same way again, past the steps that are done, to the request that is open.
std::optional<Outcome> Kernel::advance(const Job& job, const Settings& settings) {
    if (!is_paused() && is_cancelled_()) {
        return Outcome::of_failure(cancelled_message);
    }
    Outcome outcome;
    try {
        if (!is_paused()) {
            script_output_.clear();
            apply(settings);
        }
        outcome = run_unless_broken(job);
    } catch (const StillRunning&) {
        return std::nullopt;
    } catch (const Refusal& refusal) {
        if (is_paused()) {
            worker_.reset();
        }
        outcome = Outcome::of_failure(refusal.what());
    } catch (const WorkerLost& loss) {
        worker_.reset();
        breaker_.note_failed_start(loss.what());
        outcome = {.result = loss.failure()};
    } catch (const std::exception& error) {
        // The stream may be in mid-frame.
        worker_.reset();
        outcome = Outcome::of_failure(error.what());
    }
    // Being cancelled is no fault of the code's.
    if (is_cancelled_()) {
        forget_faults();
    }
    return outcome;
}

Outcome Kernel::run_unless_broken(const Job& job) {
    forgive_old_faults(platform::Clock::now());
    const auto code = std::hash<std::u16string_view>{}(job.code);
    if (auto objection = breaker_.objection_to(code)) {
        return Outcome::of_failure(std::move(*objection));
    }
    lost_in_call_.reset();
    auto outcome = run_within_limits(job);
    if (const auto lost = lost_in_call_) {
        breaker_.note_fault(code, lost->count() / limits_.timeout_seconds,
                            std::get<codec::Failure>(outcome.result).message);
    } else {
        breaker_.note_answer(code);
    }
    return outcome;
}

void Kernel::forgive_old_faults(platform::Deadline now) {
    // A macro can calculate on and on without ending a round.
    const auto longest_grudge = Seconds(10 * std::max(limits_.timeout_seconds, 6.0));
    if (breaker_.has_faults() && now - first_fault_ > longest_grudge) {
        breaker_.forgive();
    }
    if (!breaker_.has_faults()) {
        first_fault_ = now;
    }
}

Outcome Kernel::run_within_limits(const Job& job) {
    remarks_.reset();
    auto obstacle = prepare(job, script_output_);
    auto reply = obstacle ? codec::Reply{.result = std::move(*obstacle)} : job.send();
    const Seconds duration = obstacle ? Seconds{} : platform::Clock::now() - request_start_;
    reply.output.insert(0, script_output_);
    check_result(reply.result, limits_);
    cut_to_limit(reply.output, limits_);
    if (auto* failure = std::get_if<codec::Failure>(&reply.result)) {
        cut_to_limit(failure->message, limits_);
        cut_to_limit(failure->traceback, limits_);
        const bool lacks_memory =
            failure->message.starts_with("MemoryError") || failure->message.starts_with("_ArrayMemoryError");
        if (lacks_memory && !(worker_ && worker_->is_remote())) {
            failure->message += ". Python is held to " + describe_memory_limit(limits_.memory_bytes);
        }
    }
    return {.result = std::move(reply.result),
            .output = std::move(reply.output),
            .duration = duration,
            .remarks = std::move(remarks_)};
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
    pool_.reset();
    functions_.clear();
    forget_faults();
}

void Kernel::end_round() {
    breaker_.forgive();
    if (pool_) {
        pool_->end_round();
    }
}

void Kernel::warm_up(const Settings& settings, std::vector<std::u16string> libraries) {
    constexpr std::chrono::minutes while_editing(15);
    const Standby::Order order{
        .interpreter = settings.interpreter, .limits = effective_limits(settings.limits), .access = access_};
    if (!worker_ && !(standby_ && standby_->order() == order)) {
        standby_ = std::make_unique<Standby>(package_, *places_, order, while_editing,
                                             [own = std::move(libraries)](const IsCancelled&) { return own; });
    }
}

void Kernel::use_standby(std::unique_ptr<Standby> standby) {
    if (!worker_ && standby) {
        standby_ = std::move(standby);
    }
}

// Null if there is none that suits.
std::unique_ptr<Worker> Kernel::worker_from_standby() {
    // Such a script may want a say in how libraries load.
    const auto has_word = [&](std::u16string_view word) {
        return scripts_.initialization.find(word) != std::u16string::npos;
    };
    const Standby::Order wanted{.interpreter = settings_.value().interpreter, .limits = limits_, .access = access_};
    if (!standby_ || standby_->order() != wanted || has_word(u"environ") || has_word(u"sys.path")) {
        standby_.reset();
        return nullptr;
    }
    constexpr std::chrono::milliseconds between_looks(100);
    while (!standby_->finish_by(std::min(pause_, platform::Clock::now() + between_looks))) {
        if (is_cancelled_()) {
            throw Refusal(cancelled_message);
        }
        if (platform::Clock::now() >= pause_) {
            throw StillRunning();
        }
    }
    auto worker = std::exchange(standby_, {})->take();
    return worker && worker->is_waiting() ? std::move(worker) : nullptr;
}

std::shared_ptr<PooledCall> Kernel::start_in_pool(std::shared_ptr<const codec::Call> call) {
    // In a shared namespace a function can see what formulas have left there.
    if (!worker_ || worker_->is_remote() || scripts_.shared_namespace) {
        return nullptr;
    }
    if (!pool_ || pool_->is_idle_by({})) {
        fit_pool_to_free_memory();
    }
    return pool_ ? pool_->start(std::move(call)) : nullptr;
}

// The pool shares out what our own worker leaves of the limit. There is none unless two workers have room.
void Kernel::fit_pool_to_free_memory() {
    constexpr std::uint64_t least_share = 290 * megabyte;
    const auto free = limits_.memory_bytes - std::min(limits_.memory_bytes, worker_->memory_in_use());
    const auto workers = std::min<std::uint64_t>(std::thread::hardware_concurrency(), free / least_share);
    if (workers < 2) {
        pool_.reset();
        return;
    }
    if (pool_ && pool_->setup().workers == workers && workers * pool_->setup().settings.limits.memory_share <= free) {
        return;
    }
    auto settings = settings_.value();
    // A little is left over, so that the pool need not start again whenever our worker grows.
    settings.limits.memory_share = free / workers / 10 * 9;
    pool_.reset();
    pool_ = std::make_unique<Pool>(Pool::Setup{.package = package_,
                                               .places = *places_,
                                               .settings = settings,
                                               .scripts = scripts_,
                                               .access = access_,
                                               .workers = workers});
}

void Kernel::await_pool(platform::Deadline pause) {
    if (pool_) {
        pool_->is_idle_by(pause);
    }
}

void Kernel::forget_faults() {
    script_failure_.reset();
    restore_faults_.clear();
    breaker_.forgive();
}

void Kernel::release_unwanted() {
    std::erase_if(restore_faults_, [&](const auto& fault) { return fault.first.expired(); });
    try {
        if (worker_ && !is_paused()) {
            worker_->release_unless([&](codec::HandleId id) { return handles_.belongs_in_worker(id); },
                                    Seconds(limits_.timeout_seconds));
        }
    } catch (const WorkerLost&) {
        worker_.reset();
    }
}

void Kernel::stop() {
    start_afresh();
    standby_.reset();
    handles_ = Handles();
}

// Gives the worker the scripts, and whatever the call's handles stand for.
std::optional<codec::Failure> Kernel::prepare(const Job& job, std::string& output) {
    if (script_failure_) {
        return script_failure_;
    }
    if (!ready_worker().has_run_scripts() && scripts_ != codec::Scripts{}) {
        if (script_failure_ = run_scripts(output); script_failure_) {
            return script_failure_;
        }
    }
    for (const auto& argument : job.arguments) {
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
    auto reply = ask_worker(Seconds(limits_.timeout_seconds),
                            [&](Worker& worker, Seconds timeout) { return worker.run_scripts(scripts_, timeout); });
    output = std::move(reply.output);
    auto* failure = std::get_if<codec::Failure>(&reply.result);
    functions_ = ScriptFunction::parse_all(reply.remarks);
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
        auto reply = ask_worker(Seconds(limits_.timeout_seconds), [&](Worker& worker, Seconds timeout) {
            const auto* call = std::get_if<codec::Call>(&next.source);
            return call != nullptr ? worker.call(*call, next.id, timeout)
                                   : worker.hold(next.id, std::get<codec::HeldRange>(next.source), timeout);
        });
        if (auto* failure = std::get_if<codec::Failure>(&reply.result)) {
            if (const auto* call = std::get_if<codec::Call>(&next.source)) {
                failure->message.insert(0, call->keeps_result
                                               ? "An argument's PY.OBJECT had to run again, and failed: "
                                               : "A Python cell that this one reads had to run again, and failed: ");
            }
            if (!worker_ || worker_->timed_out()) {
                restore_faults_.emplace(pending.back(), *failure);
            }
            return std::move(*failure);
        }
        // Its cell, and the readers that ran earlier, show what came of the old variables.
        if (!next.remarks.empty() && reply.remarks != next.remarks) {
            handles_.forget(next.id);
            const codec::Failure changed{
                .message = "A Python cell that this one reads had to run again, and gave other values"};
            return restore_faults_.emplace(pending.back(), changed).first->second;
        }
    }
    return std::nullopt;
}

codec::Reply Kernel::run_prepared(const codec::Call& call, const Meanwhile& meanwhile) {
    if (!is_paused()) {
        result_id_ = call.may_leave_object() ? random_handle_id() : codec::HandleId{};
    }
    const auto id = result_id_;
    const Seconds limit(limits_.timeout_seconds);
    const auto allowed = breaker_.time_allowed(limit);
    auto reply =
        ask_worker(allowed, [&](Worker& worker, Seconds timeout) { return worker.call(call, id, timeout, meanwhile); });
    if (allowed < limit && lost_in_call_ == allowed) {
        std::get<codec::Failure>(reply.result).message +=
            ". The limit was shortened because earlier cells timed out or crashed in this recalculation";
    }
    const bool has_failed = std::holds_alternative<codec::Failure>(reply.result);
    if (!has_failed && (call.keeps_result || !reply.remarks.empty())) {
        note_what_is_held(call, reply);
    } else if (!has_failed) {
        worker_->note_not_held(id);
    } else if (!reply.remarks.empty()) {
        const auto said = Remarks::parse(reply.remarks);
        remarks_ = std::make_shared<const Remarks>(Remarks{.reads = said.reads, .peeks = said.peeks});
    }
    return reply;
}

void Kernel::note_what_is_held(const codec::Call& call, codec::Reply& reply) {
    auto remarks = Remarks::parse(reply.remarks);
    remarks.is_held &= call.may_leave_object();
    if (call.keeps_result || (remarks.is_held && remarks.is_object)) {
        const auto* texts = std::get_if<codec::Grid>(&reply.result);
        const auto preview = texts != nullptr && texts->shape().cells() > 1 ? texts->at(1).text : u"";
        remarks.handle = handles_.add_object(result_id_, codec::first_shown(reply.result).text, call, preview);
        reply.result = codec::Grid::of_one(codec::Cell::of_text(remarks.handle));
    } else if (remarks.is_held) {
        remarks.handle = handles_.add_object(result_id_, {}, call);
    } else {
        worker_->note_not_held(result_id_);
    }
    if (remarks.is_held && !call.keeps_result) {
        handles_.use(result_id_)->remarks = reply.remarks;
    }
    if (!reply.remarks.empty()) {
        remarks_ = std::make_shared<const Remarks>(std::move(remarks));
    }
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
    pool_.reset();
    forget_faults();
    settings_ = settings;
    limits_ = limits;
}

Worker& Kernel::ready_worker() {
    if (is_paused()) {
        return *worker_;
    }
    // A worker that ended between calls took no code with it, so replacing it hides nothing.
    if (worker_ && !worker_->is_waiting()) {
        worker_.reset();
    }
    const Seconds timeout(limits_.timeout_seconds);
    const auto& settings = settings_.value();
    if (!worker_) {
        worker_ = worker_from_standby();
        if (!worker_) {
            worker_ = start_worker(package_, settings.interpreter, limits_, access_, *places_);
        }
        worker_->cancel_when([this] { return is_cancelled_(); });
    }
    worker_->configure({.cells_out = limits_.cells_out,
                        .picture_bytes = limits_.picture_bytes,
                        .output_bytes = limits_.output_bytes,
                        .policy = settings.wire},
                       timeout);
    return *worker_;
}

} // namespace pyforcalc::kernel
