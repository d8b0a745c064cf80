#include "platform/supervised.hpp"

#include "platform/process_tree.hpp"
#include "platform/scratch.hpp"
#include "platform/system.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <sys/socket.h>

namespace pyforcalc::platform {
namespace {

constexpr std::size_t kept_error_output = 16UL * 1024;
constexpr std::size_t inbox_size = 4096;
constexpr std::chrono::seconds time_to_clean_up(5);

std::vector<std::string> supervisor_command(const Launch& launch) {
    auto command = command_for_packaged(launch.supervisor);
    if (!launch.folder.empty()) {
        command.insert(command.end(), {"--folder", launch.folder});
    }
    if (const auto& sandbox = launch.sandbox) {
        command.insert(command.end(),
                       {"--scratch", sandbox->scratch, "--scratch-bytes", std::to_string(sandbox->scratch_bytes),
                        "--landlock", std::to_string(sandbox->landlock)});
        for (const auto& path : sandbox->readable) {
            command.insert(command.end(), {"--read", path});
        }
    }
    command.insert(command.end(),
                   {"--memory-share", std::to_string(launch.memory_share), std::to_string(launch.memory_bytes)});
    command.insert(command.end(), launch.command.begin(), launch.command.end());
    return command;
}

} // namespace

Supervised::Supervised(const Launch& launch)
    : scratch_(launch.sandbox ? launch.sandbox->scratch : ""), inbox_(inbox_size) {
    try {
        start(launch);
    } catch (...) {
        remove_scratch(scratch_);
        throw;
    }
}

void Supervised::start(const Launch& launch) {
    auto [stream, their_stream] = socket_pair();
    auto [control, their_control] = socket_pair();
    auto [error_stream, their_error_stream] = pipe();
    SpawnOptions options{.command = supervisor_command(launch),
                         .environment = launch.environment,
                         .descriptors = {&their_stream, &their_stream, &their_error_stream, &their_control}};
    if (launch.offers_mailbox) {
        mailbox_ = Mailbox::create();
    }
    if (mailbox_) {
        options.environment->push_back("PYFORCALC_MAILBOX=" + std::to_string(options.descriptors.size()));
        options.descriptors.push_back(&mailbox_->descriptor());
    }
    supervisor_ = std::make_unique<Process>(options);
    stream_ = std::move(stream);
    control_ = std::move(control);
    error_stream_ = std::move(error_stream);
    make_non_blocking(stream_);
    make_non_blocking(error_stream_);
}

Supervised::~Supervised() {
    ::shutdown(control_.get(), SHUT_WR);
    supervisor_->wait(Clock::now() + time_to_clean_up);
    supervisor_.reset();
    // In case the supervisor itself was killed.
    remove_scratch(scratch_);
}

Transfer Supervised::send(std::span<const std::byte>& bytes, Deadline deadline) {
    has_unanswered_bytes_ = true;
    while (!bytes.empty()) {
        const auto sent = send_some(stream_, bytes);
        if (!sent) {
            return Transfer::closed;
        }
        bytes = bytes.subspan(*sent);
        if (!bytes.empty() && !wait_for_stream(true, deadline)) {
            return Transfer::timed_out;
        }
    }
    return Transfer::done;
}

Transfer Supervised::receive(std::span<std::byte>& bytes, Deadline deadline) {
    while (true) {
        const auto buffered = std::min(bytes.size(), unread_.size());
        std::copy_n(unread_.begin(), buffered, bytes.begin());
        bytes = bytes.subspan(buffered);
        unread_ = unread_.subspan(buffered);
        if (bytes.empty()) {
            has_unanswered_bytes_ = false;
            return Transfer::done;
        }
        if (!wait_for_stream(false, deadline)) {
            return Transfer::timed_out;
        }
        const bool direct = bytes.size() >= inbox_.size();
        const auto count = read_some(stream_, direct ? bytes : std::span(inbox_));
        if (count == 0) {
            return Transfer::closed;
        }
        if (direct) {
            bytes = bytes.subspan(count.value_or(0));
        } else {
            unread_ = std::span(inbox_).first(count.value_or(0));
        }
    }
}

bool Supervised::try_to_post(std::span<const std::byte> request) {
    if (!mailbox_ || has_unanswered_bytes_ || request.size() > Mailbox::capacity || !mailbox_->is_watched()) {
        return false;
    }
    mailbox_->post(++posts_, request);
    return true;
}

// Neither side relies on seeing the other's last write in time: we wake it if in doubt, and look again after each
// sleep.
bool Supervised::collect(std::vector<std::byte>& reply, std::span<const std::byte> wake, Deadline deadline) {
    mailbox_->await_reply(posts_);
    for (std::chrono::milliseconds pause(1); !mailbox_->take_reply(posts_, reply);
         pause = std::min(pause * 2, std::chrono::milliseconds(100))) {
        if (!mailbox_->was_taken(posts_) && send(wake, deadline) != Transfer::done) {
            return false;
        }
        if (const auto now = Clock::now(); now >= deadline || wait_for_stream(false, std::min(now + pause, deadline))) {
            return mailbox_->take_reply(posts_, reply);
        }
    }
    known_alive_until_ = Clock::now() + std::chrono::microseconds(200);
    return true;
}

bool Supervised::has_stirred() {
    if (Clock::now() < known_alive_until_) {
        return false;
    }
    return !unread_.empty() || wait_for_any({{.descriptor = &stream_}}, Deadline{}) != 0;
}

std::uint64_t Supervised::memory_in_use() const {
    return supervisor_ ? memory_of(descendants_of(supervisor_->id()), 0) : 0;
}

void Supervised::interrupt() {
    send_some(control_, std::span(&supervisor_interrupt_order, 1));
}

Exit Supervised::stop(Deadline deadline) {
    wait_for_any({{.descriptor = &control_}}, deadline);
    ::shutdown(control_.get(), SHUT_WR);
    SupervisorReport report;
    const bool reported = wait_for_any({{.descriptor = &control_}}, Clock::now() + time_to_clean_up) != 0 &&
                          read_some(control_, std::as_writable_bytes(std::span(&report, 1))) == sizeof report;
    // A pipe holds little, and nobody is left to fill it.
    for (int round = 0; round < 256 && drain_error_output(); ++round) {
    }
    if (reported) {
        excess_ = report.excess;
        return Exit::from_wait_status(report.wait_status);
    }
    return supervisor_->wait(Clock::now() + time_to_clean_up).value_or(Exit{.signal = SIGKILL});
}

std::string Supervised::take_error_output() {
    return std::exchange(error_output_, {});
}

bool Supervised::wait_for_stream(bool writing, Deadline deadline) {
    while (true) {
        const auto ready =
            wait_for_any({{.descriptor = &stream_, .writing = writing}, {.descriptor = &error_stream_}}, deadline);
        if ((ready & 2U) != 0) {
            drain_error_output();
        }
        // A peer that is always ready must not outlast the deadline either.
        if (Clock::now() >= deadline) {
            return false;
        }
        if ((ready & 1U) != 0) {
            return true;
        }
    }
}

bool Supervised::drain_error_output() {
    std::array<char, kept_error_output> chunk{};
    const auto count = read_some(error_stream_, std::as_writable_bytes(std::span(chunk)));
    if (count == 0) {
        error_stream_.close();
    }
    error_output_.append(chunk.data(), count.value_or(0));
    if (error_output_.size() > kept_error_output) {
        error_output_.erase(0, error_output_.size() - kept_error_output);
    }
    return count.value_or(0) > 0;
}

} // namespace pyforcalc::platform
