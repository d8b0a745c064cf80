#pragma once

// What the MCP server and the service in an office agree on. No UNO here.
//
// They exchange one JSON object a line, and one call at a time. Each call gets one reply, even if it is cancelled.
//
//   {"version", "tool", "arguments", "trust", "read_only", "last_workbook"}
//       -> {"value", "pictures": [BASE64], "error", "workbook"}     `error` is empty on success
//   {"cancel": true}
//
// `workbook` tells which one was served, and comes back as `last_workbook`.

#include <filesystem>

namespace pyforcalc::chat::office_protocol {

// In a private office it serves calc/batch/protocol.hpp until "hand_over", and then these calls.
inline constexpr const char* service = "org.pyforcalc.Chat";

inline std::filesystem::path socket_in(const std::filesystem::path& user_profile) {
    return user_profile / "pyforcalc/chat/socket";
}

// The tool's description and schemas, as MCP lists them.
inline std::filesystem::path tool_file(const std::filesystem::path& package, const std::string& tool) {
    return package / "chat" / (tool + ".json");
}

} // namespace pyforcalc::chat::office_protocol
