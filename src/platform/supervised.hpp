#pragma once

#include "platform/descriptor.hpp"
#include "platform/mailbox.hpp"
#include "platform/sandbox.hpp"
#include "platform/spawn.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace pyforcalc::platform {

// The supervisor reads orders from this descriptor and answers with a SupervisorReport.
// The end of the stream, which the office's death causes too, orders it to kill everything.
inline constexpr int supervisor_control_descriptor = 3;
inline constexpr std::byte supervisor_interrupt_order{'i'};

inline constexpr std::size_t most_sandboxed_processes = 256;

// The limit, over a program and all its descendants, for which the supervisor killed them.
// NOLINTNEXTLINE(performance-enum-size): a report has no padding
enum class Excess : int { none, memory, scratch, processes };

struct SupervisorReport {
    int wait_status = 0;
    Excess excess = Excess::none;
};

struct Launch {
    std::filesystem::path supervisor;
    std::vector<std::string> command;
    std::vector<std::string> environment;
    std::uint64_t memory_bytes = 0;
    // Past this it is killed, but no allocation fails, which its code could catch and take for something else.
    std::uint64_t memory_share = UINT64_MAX;
    std::filesystem::path folder{}; // where it starts; ours if empty
    std::optional<Sandbox> sandbox{};
    bool offers_mailbox = false; // as the descriptor that PYFORCALC_MAILBOX names
};

enum class Transfer : std::uint8_t { done, timed_out, closed };

// A program that we talk to on its standard input and output. Neither it nor its descendants outlive this object
// or our process.
class Supervised {
public:
    explicit Supervised(const Launch& launch); // throws std::system_error
    Supervised(const Supervised&) = delete;
    Supervised& operator=(const Supervised&) = delete;
    Supervised(Supervised&&) = delete;
    Supervised& operator=(Supervised&&) = delete;
    ~Supervised();

    // Both drop what they transferred from the front of `bytes`, so a call that timed out can be resumed.
    Transfer send(std::span<const std::byte>& bytes, Deadline deadline);
    Transfer receive(std::span<std::byte>& bytes, Deadline deadline);

    // False if the request is too large or nobody is watching; then send it instead.
    bool try_to_post(std::span<const std::byte> request);
    // After a post. False if the reply is to be received from the stream. `wake` makes the program look at the mailbox.
    bool collect(std::vector<std::byte>& reply, std::span<const std::byte> wake, Deadline deadline);

    // True if, between requests, it has ended or has written something.
    [[nodiscard]] bool has_stirred();
    void interrupt();
    // With its descendants.
    [[nodiscard]] std::uint64_t memory_in_use() const;
    // Waits until the deadline for it to end by itself, then kills it.
    Exit stop(Deadline deadline);
    // Known once it has stopped.
    [[nodiscard]] Excess excess() const { return excess_; }
    // The end of what it wrote to standard error since the last call.
    std::string take_error_output();

private:
    void start(const Launch& launch);
    bool wait_for_stream(bool writing, Deadline deadline);
    bool drain_error_output();

    Descriptor stream_;
    Descriptor error_stream_;
    Descriptor control_;
    std::unique_ptr<Process> supervisor_;
    std::unique_ptr<Mailbox> mailbox_;
    std::uint32_t posts_ = 0;
    Deadline known_alive_until_;
    bool has_unanswered_bytes_ = false; // a post could overtake them
    std::filesystem::path scratch_;
    Excess excess_ = Excess::none;
    std::string error_output_;
    // Read ahead, so that a small frame costs one system call.
    std::vector<std::byte> inbox_;
    std::span<std::byte> unread_;
};

} // namespace pyforcalc::platform
