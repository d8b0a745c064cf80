#pragma once

#include "platform/descriptor.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace pyforcalc::platform {

// Lines of text in both directions over a stream socket.
class LineChannel {
public:
    explicit LineChannel(Descriptor socket) : socket_(std::move(socket)) {}

    // Takes over a socket that the parent process passed down; nothing if `number` isn't one.
    static std::optional<LineChannel> inherit(int number);

    // False once the peer is gone.
    bool send(std::string_view line);

    // The next line without its ending. Nothing at the end of the stream, at the deadline, or once `wake` is readable.
    std::optional<std::string> receive(Deadline deadline, const Descriptor& wake = Descriptor());

    [[nodiscard]] bool has_ended() const { return ended_; }

private:
    Descriptor socket_;
    std::string unread_;
    bool ended_ = false;
};

} // namespace pyforcalc::platform
