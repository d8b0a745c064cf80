#pragma once

#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>

namespace pyforcalc::platform {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    void close() noexcept;

private:
    int number_ = -1;
};

// Both ends close on exec. Throws std::system_error.
std::pair<Descriptor, Descriptor> socket_pair();

// The reading end, then the writing end; both close on exec. Throws std::system_error.
std::pair<Descriptor, Descriptor> pipe();

void make_non_blocking(const Descriptor& descriptor);

// The bytes read: 0 at the end of the stream or on an error, nothing if a non-blocking descriptor has none yet.
std::optional<std::size_t> read_some(const Descriptor& from, std::span<std::byte> into);

// The bytes sent without waiting, perhaps 0; nothing once the peer is gone. Never raises SIGPIPE.
std::optional<std::size_t> send_some(const Descriptor& socket, std::span<const std::byte> bytes);

// Waits for room, and gives up on an error, or when there is none and `wake` is readable.
void write_all(const Descriptor& to, std::span<const std::byte> bytes, const Descriptor& wake);

struct Interest {
    const Descriptor* descriptor; // ignored if closed
    bool writing = false;
};

// Bit i is set if interest i is ready or has hung up; 0 means that the deadline passed. At most four interests.
unsigned wait_for_any(std::initializer_list<Interest> interests, Deadline deadline);

} // namespace pyforcalc::platform
