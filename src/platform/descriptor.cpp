#include "platform/descriptor.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace pyforcalc::platform {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    if (this != &other) {
        close();
        number_ = std::exchange(other.number_, -1);
    }
    return *this;
}

void Descriptor::close() noexcept {
    if (is_open()) {
        ::close(std::exchange(number_, -1));
    }
}

std::pair<Descriptor, Descriptor> socket_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot create a socket pair");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot create a pipe");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void make_non_blocking(const Descriptor& descriptor) {
    ::fcntl(descriptor.get(), F_SETFL, ::fcntl(descriptor.get(), F_GETFL) | O_NONBLOCK);
}

std::optional<std::size_t> read_some(const Descriptor& from, std::span<std::byte> into) {
    while (true) {
        const auto count = ::read(from.get(), into.data(), into.size());
        if (count >= 0) {
            return static_cast<std::size_t>(count);
        }
        if (errno == EAGAIN) {
            return std::nullopt;
        }
        if (errno != EINTR) {
            return 0;
        }
    }
}

std::optional<std::size_t> send_some(const Descriptor& socket, std::span<const std::byte> bytes) {
    const auto count = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0) {
        return static_cast<std::size_t>(count);
    }
    if (errno == EAGAIN || errno == EINTR) {
        return 0;
    }
    return std::nullopt;
}

void write_all(const Descriptor& to, std::span<const std::byte> bytes, const Descriptor& wake) {
    while (!bytes.empty() &&
           (wait_for_any({{.descriptor = &to, .writing = true}, {.descriptor = &wake}}, Deadline::max()) & 1U) != 0) {
        // A pipe that has room takes this much without blocking.
        const auto count = ::write(to.get(), bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
        if (count >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        } else if (errno != EAGAIN && errno != EINTR) {
            return;
        }
    }
}

unsigned wait_for_any(std::initializer_list<Interest> interests, Deadline deadline) {
    std::array<pollfd, 4> polled{};
    std::size_t count = 0;
    for (const auto& interest : interests) {
        const short events = interest.writing ? POLLOUT : POLLIN;
        polled.at(count++) = {.fd = interest.descriptor->get(), .events = events, .revents = 0};
    }
    while (true) {
        constexpr std::chrono::milliseconds longest_poll = std::chrono::hours(1);
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        const auto wait = std::clamp(left, std::chrono::milliseconds(0), longest_poll);
        const int ready = ::poll(polled.data(), count, static_cast<int>(wait.count()));
        if (ready > 0) {
            break;
        }
        if (ready < 0 && errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for input");
        }
        if (Clock::now() >= deadline) {
            return 0;
        }
    }
    unsigned mask = 0;
    for (std::size_t index = 0; index < count; ++index) {
        mask |= polled.at(index).revents != 0 ? 1U << index : 0U;
    }
    return mask;
}

} // namespace pyforcalc::platform
