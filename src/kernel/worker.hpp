#pragma once

#include "codec/frame.hpp"
#include "codec/messages.hpp"
#include "kernel/settings.hpp"
#include "platform/supervised.hpp"

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <set>

namespace pyforcalc::kernel {

// The worker is of no further use.
class WorkerLost : public std::runtime_error {
public:
    WorkerLost(const std::string& message, const std::string& last_words)
        : std::runtime_error(message), last_words_(last_words) {}

    [[nodiscard]] codec::Failure failure() const { return {.message = what(), .traceback = last_words_.what()}; }

private:
    std::runtime_error last_words_; // copies without throwing
};

// The time to pause came before the reply. The request stays open; making it again goes on waiting.
class StillRunning : public std::exception {};

// For an IsCancelled to throw when nobody will read the reply, so that the worker needn't be asked to stop.
class Abandoned : public std::exception {};

// Work to do while Python computes. It is called at most once, and not at all if the call is never sent.
using Meanwhile = std::function<void()>;

// Asked ten times a second while Python computes, on the caller's thread.
using IsCancelled = std::function<bool()>;

inline constexpr const char* cancelled_message = "Stopped: the code was cancelled";

// The conversation with one Python process. Every function throws WorkerLost.
class Worker {
public:
    // A remote Python, which a command such as ssh reaches, is first sent `bootstrap`, which makes a worker of it.
    Worker(const platform::Launch& launch, Seconds time_to_start, std::string_view bootstrap = {});
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    Worker(Worker&&) = delete;
    Worker& operator=(Worker&&) = delete;
    ~Worker();

    // From then on, a request whose reply hasn't begun throws StillRunning. Its time-out runs on.
    void pause_at(platform::Deadline time) { pause_ = time; }
    [[nodiscard]] bool has_open_request() const { return open_request_ != nullptr; }

    // A cancelled request ends as one past its time-out does.
    void cancel_when(IsCancelled is_cancelled) { is_cancelled_ = std::move(is_cancelled); }
    void configure(const codec::Configuration& configuration, Seconds timeout);
    // Past the time-out the code is interrupted; if it stops then, the reply is a failure and the worker lives on.
    codec::Reply call(const codec::Call& call, codec::HandleId result_id, Seconds timeout,
                      const Meanwhile& meanwhile = {});
    codec::Reply hold(codec::HandleId id, const codec::HeldRange& range, Seconds timeout);
    codec::Reply run_scripts(const codec::Scripts& scripts, Seconds timeout);
    codec::Reply ask(const codec::ServiceRequest& question, Seconds timeout);
    void release_unless(const std::function<bool(codec::HandleId)>& is_wanted, Seconds timeout);

    [[nodiscard]] bool holds(codec::HandleId id) const { return held_.contains(id); }
    // After a call that might have left something under this id, but says that it has not.
    void note_not_held(codec::HandleId id) { held_.erase(id); }
    [[nodiscard]] bool has_run_scripts() const { return has_run_scripts_; }
    [[nodiscard]] std::uint64_t memory_in_use() const { return process_.memory_in_use(); }
    [[nodiscard]] bool is_remote() const { return is_remote_; }
    // Of the last request.
    [[nodiscard]] bool timed_out() const { return timed_out_; }
    [[nodiscard]] bool is_waiting() { return !process_.has_stirred(); }

private:
    class Patience;
    struct OpenRequest;
    // Not called for a request that is open already.
    using Pack = std::function<codec::Writer()>;

    [[nodiscard]] codec::WirePolicy policy() const;
    std::uint32_t next_call_id();
    codec::Reply await_reply(OpenRequest& open);
    codec::Reply request(const Pack& pack, Seconds timeout, const Meanwhile& meanwhile = {});
    codec::Reply request_to_hold(codec::HandleId id, const Pack& pack, Seconds timeout);
    void await_hello(Patience& patience);
    void send(const codec::Writer& frame, Patience& patience);
    void send(codec::ByteView bytes, Patience& patience);
    bool collect(Patience& patience);
    bool may_wait_on(Patience& patience);
    void interrupt(Patience& patience);
    void pause_if_due() const;
    void receive(std::span<std::byte> bytes, Patience& patience, bool may_pause = false);
    codec::Bytes receive_payload(codec::ByteView header, codec::FrameType type, Patience& patience);
    [[nodiscard]] std::string describe_limit(platform::Excess excess) const;
    [[noreturn]] void lose_to_time(const Patience& patience);
    [[noreturn]] void lose_to_exit();
    [[noreturn]] void lose(const std::string& message);

    platform::Supervised process_;
    std::string program_;
    std::uint64_t memory_bytes_;
    std::uint64_t scratch_bytes_;
    std::optional<codec::Configuration> configuration_;
    std::set<codec::HandleId> held_;
    // Not counted, so that what an earlier cell left running can't prepare the answer to a later call.
    std::minstd_rand call_ids_{std::random_device{}()};
    codec::Bytes posted_reply_;
    IsCancelled is_cancelled_;
    std::unique_ptr<OpenRequest> open_request_;
    platform::Deadline pause_ = platform::Deadline::max();
    std::uint32_t last_call_id_ = 0;
    bool is_remote_;
    bool started_ = false;
    bool has_run_scripts_ = false;
    bool timed_out_ = false;
};

} // namespace pyforcalc::kernel
