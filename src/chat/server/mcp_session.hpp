#pragma once

#include "chat/server/call_queue.hpp"
#include "chat/server/message_reader.hpp"

namespace pyforcalc::chat {

struct ServerOptions {
    std::filesystem::path package;
    std::string instructions; // for the model
    Permissions permissions;
};

// Answers the messages of one MCP client, of either era: with `initialize`, or with a version in each request.
class McpSession {
public:
    // Takes one response. It is called from two threads.
    using Sender = std::function<void(const nlohmann::ordered_json&)>;

    McpSession(const ServerOptions& options, OfficeLink& office, Sender send);

    void receive(const Message& message);
    [[nodiscard]] bool is_idle() { return calls_.is_idle(); }

private:
    void receive_batch(const nlohmann::json& batch);
    void receive_one(const nlohmann::json& message, const Sender& send);
    void serve_request(const nlohmann::json& id, const std::string& method, const nlohmann::json& params,
                       const Sender& send);
    nlohmann::ordered_json initialize(const nlohmann::json& params);
    [[nodiscard]] nlohmann::ordered_json list_tools(const nlohmann::json& params) const;
    void call_tool(const nlohmann::json& id, const nlohmann::json& params,
                   const std::function<void(nlohmann::ordered_json)>& answer);
    [[nodiscard]] nlohmann::ordered_json error_response(const nlohmann::json& message, RpcCode code,
                                                        const std::string& text) const;

    ServerOptions options_;
    std::vector<ToolEntry> tools_;
    Sender send_;
    std::string agreed_version_; // by `initialize`
    CallQueue calls_;
};

} // namespace pyforcalc::chat
