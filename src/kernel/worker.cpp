#include "kernel/worker.hpp"

#include "kernel/remote.hpp"
#include "kernel/result_limits.hpp"
#include "kernel/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <utility>

namespace pyforcalc::kernel {
namespace {

using platform::Clock;
using platform::Transfer;

constexpr std::chrono::milliseconds time_to_obey_interrupt(1000);
constexpr std::chrono::milliseconds time_to_report_exit(500);
constexpr std::chrono::milliseconds time_between_looks(100);
constexpr std::chrono::milliseconds shortest_look(1);
constexpr std::size_t longest_preamble = 64 * kilobyte;

std::string in_seconds(Seconds time) {
    std::array<char, 32> digits{};
    const auto written = std::to_chars(digits.begin(), digits.end(), time.count(), std::chars_format::general, 9);
    return std::string(digits.data(), written.ptr) + " s";
}

std::string last_line(std::string text) {
    text.erase(text.find_last_not_of(" \r\n") + 1);
    return text.substr(text.rfind('\n') + 1);
}

} // namespace

// How long one exchange may take.
class Worker::Patience {
public:
    explicit Patience(Seconds timeout)
        : timeout_(timeout), deadline_(Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout)) {}

    [[nodiscard]] platform::Deadline deadline() const { return deadline_; }
    [[nodiscard]] platform::Deadline next_look() const {
        return std::min(deadline_, Clock::now() + time_between_looks);
    }
    [[nodiscard]] bool has_run_out() const { return has_run_out_; }

    void allow_time_to_stop() {
        has_run_out_ = true;
        deadline_ = Clock::now() + time_to_obey_interrupt;
    }

    void cancel() {
        is_cancelled_ = true;
        deadline_ = Clock::now();
    }

    [[nodiscard]] std::string complaint() const {
        if (is_cancelled_) {
            return cancelled_message;
        }
        return "Timed out: Python ran past the time limit of " + in_seconds(timeout_) +
               " (setting TimeoutSeconds, or PYFORCALC_TIMEOUT)";
    }

    [[nodiscard]] Seconds timeout() const { return timeout_; }

private:
    Seconds timeout_;
    platform::Deadline deadline_;
    bool has_run_out_ = false;
    bool is_cancelled_ = false;
};

struct Worker::OpenRequest {
    Patience patience;
    bool is_in_mailbox = false;
};

Worker::Worker(const platform::Launch& launch, Seconds time_to_start, std::string_view bootstrap)
    : process_(launch), program_(launch.command.at(0)), memory_bytes_(launch.memory_bytes),
      scratch_bytes_(launch.sandbox ? launch.sandbox->scratch_bytes : 0), is_remote_(!bootstrap.empty()) {
    try {
        Patience patience(time_to_start);
        send(std::as_bytes(std::span(bootstrap)), patience);
        await_hello(patience);
    } catch (const codec::WireError& error) {
        lose("Python (" + program_ + ") sent a damaged greeting: " + error.what());
    }
    started_ = true;
    if (is_remote_) {
        process_.take_error_output(); // Python's prompt
    }
}

Worker::~Worker() = default;

void Worker::await_hello(Patience& patience) {
    // An interpreter's start-up files may print before our code can stop them.
    std::array<std::byte, codec::frame_header_size> header{};
    receive(header, patience);
    for (std::size_t skipped = 0; std::memcmp(header.data(), codec::frame_magic.data(), codec::frame_magic.size()) != 0;
         ++skipped) {
        if (skipped == longest_preamble) {
            lose("Python (" + program_ + ") keeps printing instead of starting");
        }
        std::shift_left(header.begin(), header.end(), 1);
        receive(std::span(header).last(1), patience);
    }
    codec::unpack_hello(receive_payload(header, codec::FrameType::hello, patience));
}

void Worker::configure(const codec::Configuration& configuration, Seconds timeout) {
    if (configuration_ != configuration) {
        Patience patience(timeout);
        send(codec::pack_configure(configuration), patience);
        configuration_ = configuration;
    }
}

codec::Reply Worker::call(const codec::Call& call, codec::HandleId result_id, Seconds timeout,
                          const Meanwhile& meanwhile) {
    const auto pack = [&] { return codec::pack_call(next_call_id(), call, policy(), result_id); };
    return call.may_leave_object() ? request_to_hold(result_id, std::cref(pack), timeout)
                                   : request(std::cref(pack), timeout, meanwhile);
}

codec::Reply Worker::hold(codec::HandleId id, const codec::HeldRange& range, Seconds timeout) {
    return request_to_hold(id, [&] { return codec::pack_hold(next_call_id(), id, range, policy()); }, timeout);
}

codec::Reply Worker::run_scripts(const codec::Scripts& scripts, Seconds timeout) {
    auto reply = request([&] { return codec::pack_scripts(next_call_id(), scripts); }, timeout);
    has_run_scripts_ = true;
    return reply;
}

codec::Reply Worker::ask(const codec::ServiceRequest& question, Seconds timeout) {
    return request([&] { return codec::pack_service(next_call_id(), question); }, timeout);
}

void Worker::release_unless(const std::function<bool(codec::HandleId)>& is_wanted, Seconds timeout) {
    std::vector<codec::HandleId> unwanted;
    std::ranges::remove_copy_if(held_, std::back_inserter(unwanted), is_wanted);
    for (const auto id : unwanted) {
        held_.erase(id);
    }
    if (!unwanted.empty()) {
        Patience patience(timeout);
        send(codec::pack_release(unwanted), patience);
    }
}

codec::WirePolicy Worker::policy() const {
    return configuration_ ? configuration_->policy : codec::WirePolicy{};
}

std::uint32_t Worker::next_call_id() {
    last_call_id_ = static_cast<std::uint32_t>(call_ids_());
    return last_call_id_;
}

codec::Reply Worker::request_to_hold(codec::HandleId id, const Pack& pack, Seconds timeout) {
    auto reply = request(pack, timeout);
    if (!std::holds_alternative<codec::Failure>(reply.result)) {
        held_.insert(id);
    } else if (timed_out_) {
        // Code that caught the interrupt has left a result there.
        Patience patience(timeout);
        send(codec::pack_release({&id, 1}), patience);
    }
    return reply;
}

codec::Reply Worker::await_reply(OpenRequest& open) {
    if (open.is_in_mailbox && collect(open.patience)) {
        return codec::unpack_reply(codec::payload_of(posted_reply_, codec::FrameType::reply));
    }
    open.is_in_mailbox = false;
    std::array<std::byte, codec::frame_header_size> header{};
    receive(header, open.patience, true);
    return codec::unpack_reply(receive_payload(header, codec::FrameType::reply, open.patience));
}

codec::Reply Worker::request(const Pack& pack, Seconds timeout, const Meanwhile& meanwhile) {
    if (!open_request_) {
        const auto frame = pack();
        open_request_ = std::make_unique<OpenRequest>(OpenRequest{.patience = Patience(timeout)});
        const auto call = codec::whole_call_in(frame);
        open_request_->is_in_mailbox = !call.empty() && process_.try_to_post(call);
        if (!open_request_->is_in_mailbox) {
            send(frame, open_request_->patience);
        }
        if (meanwhile) {
            meanwhile();
        }
    }
    codec::Reply reply;
    try {
        reply = await_reply(*open_request_);
        if (reply.call_id != last_call_id_) {
            codec::refuse("the reply to call " + std::to_string(last_call_id_), reply.call_id);
        }
    } catch (const codec::WireError& error) {
        lose(std::string("Python sent a damaged reply: ") + error.what());
    }
    const auto patience = std::exchange(open_request_, nullptr)->patience;
    reply.output += process_.take_error_output();
    timed_out_ = patience.has_run_out();
    if (timed_out_) {
        // Code that caught the interrupt and returned something has still not finished its work.
        const auto* failure = std::get_if<codec::Failure>(&reply.result);
        reply.result =
            codec::Failure{.message = patience.complaint(), .traceback = failure != nullptr ? failure->traceback : ""};
    }
    return reply;
}

void Worker::send(const codec::Writer& frame, Patience& patience) {
    frame.for_each_piece([&](codec::ByteView piece) { send(piece, patience); });
}

void Worker::send(codec::ByteView bytes, Patience& patience) {
    const auto outcome = process_.send(bytes, patience.deadline());
    if (outcome == Transfer::timed_out || (outcome == Transfer::closed && patience.has_run_out())) {
        lose_to_time(patience);
    }
    if (outcome == Transfer::closed) {
        lose_to_exit();
    }
}

// False if the reply must be read from the stream.
bool Worker::collect(Patience& patience) {
    static const auto wake = codec::pack_release({}).joined();
    while (true) {
        const auto look = std::min(patience.next_look(), std::max(pause_, Clock::now() + shortest_look));
        if (process_.collect(posted_reply_, wake, look)) {
            return true;
        }
        if (process_.has_stirred() || Clock::now() < look || !may_wait_on(patience)) {
            return false;
        }
        pause_if_due();
    }
}

void Worker::pause_if_due() const {
    if (Clock::now() >= pause_) {
        throw StillRunning();
    }
}

bool Worker::may_wait_on(Patience& patience) {
    if (!patience.has_run_out() && is_cancelled_ && is_cancelled_()) {
        patience.cancel();
    }
    return Clock::now() < patience.deadline();
}

void Worker::interrupt(Patience& patience) {
    patience.allow_time_to_stop();
    if (is_remote_) {
        send(std::as_bytes(std::span(interrupt_frame)), patience);
    } else {
        process_.interrupt();
    }
}

void Worker::receive(std::span<std::byte> bytes, Patience& patience, bool may_pause) {
    const auto size = bytes.size();
    const auto can_pause = [&] { return may_pause && bytes.size() == size; };
    while (true) {
        const auto outcome =
            process_.receive(bytes, can_pause() ? std::min(patience.next_look(), pause_) : patience.next_look());
        if (outcome == Transfer::done) {
            return;
        }
        if (outcome == Transfer::timed_out && may_wait_on(patience)) {
            if (can_pause()) {
                pause_if_due();
            }
            continue;
        }
        if (outcome == Transfer::closed && !patience.has_run_out()) {
            lose_to_exit();
        }
        if (patience.has_run_out() || !started_) {
            lose_to_time(patience);
        }
        interrupt(patience);
    }
}

codec::Bytes Worker::receive_payload(codec::ByteView header, codec::FrameType type, Patience& patience) {
    const auto size = codec::payload_size_of(header, type);
    if (const auto largest = largest_reply(configuration_.value_or(codec::Configuration{})); size > largest) {
        codec::refuse("a frame of at most " + std::to_string(largest) + " bytes", size);
    }
    // Memory is touched only as bytes arrive, so a false length costs nothing.
    codec::Bytes payload;
    payload.reserve(size);
    while (payload.size() < size) {
        const auto done = payload.size();
        payload.resize(std::min<std::uint64_t>(size, done + megabyte));
        receive(std::span(payload).subspan(done), patience);
    }
    return payload;
}

std::string Worker::describe_limit(platform::Excess excess) const {
    if (excess == platform::Excess::memory) {
        return describe_memory_limit(memory_bytes_);
    }
    if (excess == platform::Excess::scratch) {
        return "the scratch folder's limit of " + std::to_string(scratch_bytes_ / megabyte) +
               " MB (setting ScratchMegabytes)";
    }
    return "the sandbox's limit of " + std::to_string(platform::most_sandboxed_processes) + " processes";
}

void Worker::lose_to_time(const Patience& patience) {
    lose(started_ ? patience.complaint()
                  : "Timed out: Python (" + program_ + ") did not start within " + in_seconds(patience.timeout()));
}

void Worker::lose_to_exit() {
    const auto exit = process_.stop(Clock::now() + time_to_report_exit);
    const auto last_words = process_.take_error_output();
    if (process_.excess() != platform::Excess::none) {
        throw WorkerLost("Python was stopped: it went past " + describe_limit(process_.excess()), last_words);
    }
    if (started_ && is_remote_) {
        throw WorkerLost("Python crashed, or its connection broke: " + program_ + " " + exit.describe(), last_words);
    }
    if (started_) {
        throw WorkerLost("Python crashed: it " + exit.describe(), last_words);
    }
    const auto cause = last_line(last_words);
    throw WorkerLost("Python (" + program_ + ") did not start: " + (cause.empty() ? "it " + exit.describe() : cause),
                     last_words);
}

void Worker::lose(const std::string& message) {
    process_.stop(Clock::now());
    throw WorkerLost(message, process_.take_error_output());
}

} // namespace pyforcalc::kernel
