#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace pyforcalc::chat {

enum class RpcCode {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    unsupported_version = -32022,
};

struct Message {
    // Not ordered_json, which takes quadratic time over an object's keys. With a fault, only the top level, or null.
    nlohmann::json value;
    std::string fault{}; // empty if the line could be read
    RpcCode code = RpcCode::invalid_request;
};

// Cuts a stream into lines of JSON, in bounded memory.
class MessageReader {
public:
    static constexpr std::size_t most_bytes = 16UL << 20U;
    static constexpr std::size_t most_depth = 64;

    // The messages that these bytes complete. Blank lines are none.
    std::vector<Message> feed(std::string_view bytes);

private:
    // What is known of the line so far.
    struct Line {
        std::string text;
        // The text with all that is nested left out, so that even a refusal can name the request.
        std::string outline;
        std::size_t size = 0;
        std::size_t depth = 0;
        bool is_too_deep = false;
        bool is_in_string = false;
        bool is_escaped = false;

        void add(char byte);
        [[nodiscard]] Message read() const;
    };

    Line line_;
};

} // namespace pyforcalc::chat
