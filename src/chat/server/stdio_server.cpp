#include "chat/server/stdio_server.hpp"

namespace pyforcalc::chat {
namespace {

// For a script that pipes its requests in. A client that has gone waits no longer than this for an endless call.
constexpr std::chrono::seconds time_to_finish(5);

void read_to_the_end(McpSession& session, const platform::Descriptor& stop) {
    const platform::Descriptor input(0);
    MessageReader reader;
    std::vector<char> chunk(65536);
    for (bool has_ended = false; !has_ended;) {
        if (platform::wait_for_any({{.descriptor = &input}, {.descriptor = &stop}}, platform::Deadline::max()) != 1U) {
            return;
        }
        const auto count = platform::read_some(input, std::as_writable_bytes(std::span(chunk)));
        has_ended = count == 0;
        // The last line may lack its ending.
        for (const auto& message : reader.feed(has_ended ? "\n" : std::string_view(chunk.data(), count.value_or(0)))) {
            session.receive(message);
        }
    }
}

} // namespace

void serve_stdio(const ServerOptions& options, OfficeLink& office, const platform::Descriptor& stop) {
    constexpr std::chrono::milliseconds between_looks(10);
    const platform::Descriptor output(1);
    std::mutex writing;
    McpSession session(options, office, [&](const nlohmann::ordered_json& response) {
        const auto line = line_of(response) + '\n';
        const std::lock_guard lock(writing);
        platform::write_all(output, std::as_bytes(std::span(line)), stop);
    });
    read_to_the_end(session, stop);
    const auto deadline = platform::Clock::now() + time_to_finish;
    while (!session.is_idle() && platform::Clock::now() < deadline) {
        if (platform::wait_for_any({{.descriptor = &stop}}, platform::Clock::now() + between_looks) != 0) {
            return;
        }
    }
}

} // namespace pyforcalc::chat
