#include "chat/server/mcp_session.hpp"

#include "chat/server/schema_check.hpp"

#include <array>

namespace pyforcalc::chat {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

// Newest first. All but the first begin with `initialize`.
constexpr std::array<std::string_view, 5> versions{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                                   "2024-11-05"};
constexpr std::string_view newest_with_handshake = versions[1];
constexpr std::string_view only_version_with_batches = "2025-03-26";
constexpr const char* version_key = "io.modelcontextprotocol/protocolVersion";
constexpr const char* capabilities_key = "io.modelcontextprotocol/clientCapabilities";

class RpcError : public std::runtime_error {
public:
    RpcError(RpcCode error_code, const std::string& message, std::string version = "")
        : std::runtime_error(message), code(error_code), requested_version(std::move(version)) {}

    RpcCode code;
    std::string requested_version;
};

// Null if `object` is none, or lacks the key.
const json& member_of(const json& object, const char* key) {
    static const json absent;
    return object.contains(key) ? object[key] : absent;
}

bool is_request_id(const json& id) {
    return id.is_string() || id.is_number();
}

ordered_json server_identity() {
    return {{"name", "pyforcalc"}, {"title", "Python for Calc"}, {"version", PYFORCALC_VERSION}};
}

ordered_json server_capabilities() {
    return {{"tools", ordered_json::object()}};
}

// Nothing that we list changes while the server runs, but the next one may have other options.
ordered_json with_cache_hints(ordered_json result) {
    result["ttlMs"] = 0;
    result["cacheScope"] = "private";
    return result;
}

void check_request_meta(const json& meta) {
    const auto& version = member_of(meta, version_key);
    if (version.is_string() && std::ranges::count(versions, version.get<std::string>()) == 0) {
        throw RpcError(RpcCode::unsupported_version, "Unsupported protocol version", version.get<std::string>());
    }
    if (!version.is_string() || !member_of(meta, capabilities_key).is_object()) {
        throw RpcError(RpcCode::invalid_params, std::string("params._meta needs ") + version_key + " and " +
                                                    capabilities_key + ". An earlier client starts with initialize.");
    }
}

} // namespace

McpSession::McpSession(const ServerOptions& options, OfficeLink& office, Sender send)
    : options_(options), tools_(read_tool_catalog(options.package, options.permissions.trust)), send_(std::move(send)),
      calls_(office, options.permissions) {}

void McpSession::receive(const Message& message) {
    if (!message.fault.empty()) {
        send_(error_response(message.value, message.code, message.fault));
    } else if (message.value.is_array() && !message.value.empty() && agreed_version_ == only_version_with_batches) {
        receive_batch(message.value);
    } else {
        receive_one(message.value, send_);
    }
}

void McpSession::receive_batch(const json& batch) {
    struct Responses {
        std::mutex mutex;
        ordered_json list = ordered_json::array();
    };
    // They go out together, once no call holds on to them.
    const std::shared_ptr<Responses> responses(new Responses, [send = send_](Responses* finished) {
        const std::unique_ptr<Responses> owned(finished);
        if (!owned->list.empty()) {
            send(owned->list);
        }
    });
    for (const auto& message : batch) {
        receive_one(message, [responses](const ordered_json& response) {
            const std::lock_guard lock(responses->mutex);
            responses->list.push_back(response);
        });
    }
}

void McpSession::receive_one(const json& message, const Sender& send) {
    const auto& method = member_of(message, "method");
    const auto& params = member_of(message, "params");
    const auto& id = member_of(message, "id");
    // We ask nothing, and to answer a response could start an endless exchange.
    if (method.is_null() && (message.contains("result") || message.contains("error"))) {
        return;
    }
    try {
        if (member_of(message, "jsonrpc") != "2.0" || !method.is_string() ||
            (message.contains("id") && !is_request_id(id))) {
            throw RpcError(RpcCode::invalid_request,
                           R"(A request is an object with "jsonrpc": "2.0", a "method", and a string or number "id".)");
        }
        if (!id.is_null()) {
            serve_request(id, method.get<std::string>(), params, send);
        } else if (method == "notifications/cancelled") {
            calls_.cancel(member_of(params, "requestId"));
        }
    } catch (const RpcError& error) {
        auto response = error_response(message, error.code, error.what());
        if (error.code == RpcCode::unsupported_version) {
            response["error"]["data"] = {{"supported", versions}, {"requested", error.requested_version}};
        }
        send(response);
    } catch (const std::exception& error) {
        send(error_response(message, RpcCode::internal_error, error.what()));
    }
}

void McpSession::serve_request(const json& id, const std::string& method, const json& params, const Sender& send) {
    if (!params.is_null() && !params.is_object()) {
        throw RpcError(RpcCode::invalid_params, "params must be an object.");
    }
    const auto& meta = member_of(params, "_meta");
    const bool needs_handshake = method != "ping" && agreed_version_.empty();
    const bool is_stateless =
        method != "initialize" && (meta.contains(version_key) || needs_handshake || method == "server/discover");
    if (is_stateless) {
        check_request_meta(meta);
    }
    const auto answer = [id, send, is_stateless](ordered_json result) {
        if (is_stateless) {
            result["resultType"] = "complete";
            result["_meta"] = {{"io.modelcontextprotocol/serverInfo", server_identity()}};
        }
        send({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
    };
    if (method == "initialize") {
        answer(initialize(params));
    } else if (method == "server/discover") {
        answer(with_cache_hints({{"supportedVersions", versions},
                                 {"capabilities", server_capabilities()},
                                 {"instructions", options_.instructions}}));
    } else if (method == "ping") {
        answer(ordered_json::object());
    } else if (method == "tools/list") {
        answer(is_stateless ? with_cache_hints(list_tools(params)) : list_tools(params));
    } else if (method == "tools/call") {
        call_tool(id, params, answer);
    } else {
        throw RpcError(RpcCode::method_not_found, "There is no method " + excerpt_of(method) + ".");
    }
}

ordered_json McpSession::initialize(const json& params) {
    const auto& wanted = member_of(params, "protocolVersion");
    if (!wanted.is_string()) {
        throw RpcError(RpcCode::invalid_params, "initialize needs a protocolVersion.");
    }
    const auto* const known = std::find(versions.begin() + 1, versions.end(), wanted.get<std::string>());
    agreed_version_ = known != versions.end() ? *known : newest_with_handshake;
    return {{"protocolVersion", agreed_version_},
            {"capabilities", server_capabilities()},
            {"serverInfo", server_identity()},
            {"instructions", options_.instructions}};
}

ordered_json McpSession::list_tools(const json& params) const {
    if (!member_of(params, "cursor").is_null()) {
        throw RpcError(RpcCode::invalid_params, "The list has one page, so no cursor is valid.");
    }
    auto listed = ordered_json::array();
    for (const auto& tool : tools_) {
        if (!options_.permissions.read_only || !tool.writes()) {
            listed.push_back(tool.description());
        }
    }
    return {{"tools", listed}};
}

void McpSession::call_tool(const json& id, const json& params, const std::function<void(ordered_json)>& answer) {
    const auto& name = member_of(params, "name");
    const auto tool = std::ranges::find_if(tools_, [&](const ToolEntry& entry) { return name == entry.name(); });
    if (tool == tools_.end()) {
        throw RpcError(RpcCode::invalid_params, "There is no tool " + excerpt_of(name) + ". See tools/list.");
    }
    if (options_.permissions.read_only && tool->writes()) {
        throw RpcError(RpcCode::invalid_params,
                       "There is no tool " + excerpt_of(name) + ": this server has --read-only.");
    }
    const auto& given = member_of(params, "arguments");
    if (!given.is_null() && !given.is_object()) {
        throw RpcError(RpcCode::invalid_params, "arguments must be an object.");
    }
    try {
        calls_.add({id, &*tool, tool->checked_arguments(given.is_null() ? json::object() : given), answer});
    } catch (const std::invalid_argument& fault) {
        answer(failed_result(fault.what()));
    }
}

ordered_json McpSession::error_response(const json& message, RpcCode code, const std::string& text) const {
    ordered_json response{{"jsonrpc", "2.0"}};
    if (const auto& id = member_of(message, "id"); is_request_id(id)) {
        response["id"] = id;
    } else if (!agreed_version_.empty() && agreed_version_ < newest_with_handshake) {
        // As in plain JSON-RPC. Later revisions leave an unknown id out.
        response["id"] = nullptr;
    }
    response["error"] = {{"code", static_cast<int>(code)}, {"message", text}};
    return response;
}

} // namespace pyforcalc::chat
