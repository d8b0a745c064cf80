#include "chat/service/connection.hpp"

#include "chat/service/tool_run.hpp"
#include "office/scoped.hpp"

#include <thread>

namespace pyforcalc::chat {
namespace {

// Each call gets a further thread, so that this one can hear of its cancellation.
void serve_calls(const calc::Reference<calc::XComponentContext>& context, platform::LineChannel& channel,
                 const platform::Descriptor& stop) {
    std::optional<ToolRun> run;
    std::thread runner;
    const auto end_run = [&] {
        if (runner.joinable()) {
            run->cancel();
            runner.join();
        }
    };
    const calc::AtExit at_the_end(end_run);
    while (const auto line = channel.receive(platform::Deadline::max(), stop)) {
        auto request = Json::parse(*line);
        if (request.contains("cancel")) {
            if (run) {
                run->cancel();
            }
            continue;
        }
        end_run();
        run.emplace(context, std::move(request));
        runner = std::thread([&] {
            if (const auto error = calc::error_of(
                    [&] { channel.send(run->perform().dump(-1, ' ', false, Json::error_handler_t::replace)); })) {
                calc::log_error(*error);
                calc::contain(
                    [&] { channel.send(R"({"value":null,"pictures":[],"error":"The reply is too large"})"); });
            }
        });
    }
}

} // namespace

void serve_connection(const calc::Reference<calc::XComponentContext>& context, platform::LineChannel channel,
                      std::shared_ptr<const platform::Descriptor> stop) {
    // Detached, because whoever would join it holds the main thread, which it may need.
    std::thread([context, own_channel = std::move(channel), own_stop = std::move(stop)]() mutable {
        calc::contain([&] { serve_calls(context, own_channel, *own_stop); });
    }).detach();
}

} // namespace pyforcalc::chat
