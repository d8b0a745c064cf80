#include "platform/line_channel.hpp"

#include <array>
#include <fcntl.h>
#include <sys/stat.h>

namespace pyforcalc::platform {

std::optional<LineChannel> LineChannel::inherit(int number) {
    struct stat status{};
    if (::fstat(number, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        return std::nullopt;
    }
    ::fcntl(number, F_SETFD, FD_CLOEXEC);
    return LineChannel(Descriptor(number));
}

bool LineChannel::send(std::string_view line) {
    const std::string text = std::string(line) + '\n';
    for (auto left = std::as_bytes(std::span(text)); !left.empty();) {
        wait_for_any({{.descriptor = &socket_, .writing = true}}, Deadline::max());
        const auto sent = send_some(socket_, left);
        if (!sent) {
            return false;
        }
        left = left.subspan(*sent);
    }
    return true;
}

std::optional<std::string> LineChannel::receive(Deadline deadline, const Descriptor& wake) {
    auto end = unread_.find('\n');
    while (end == std::string::npos) {
        if (ended_ || wait_for_any({{.descriptor = &socket_}, {.descriptor = &wake}}, deadline) != 1U) {
            return std::nullopt;
        }
        std::array<char, 16384> chunk{};
        const auto count = read_some(socket_, std::as_writable_bytes(std::span(chunk)));
        ended_ = count == 0;
        const auto searched = unread_.size();
        unread_.append(chunk.data(), count.value_or(0));
        end = unread_.find('\n', searched);
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
}

} // namespace pyforcalc::platform
