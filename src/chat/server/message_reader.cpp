#include "chat/server/message_reader.hpp"

namespace pyforcalc::chat {

std::vector<Message> MessageReader::feed(std::string_view bytes) {
    std::vector<Message> messages;
    for (const char byte : bytes) {
        if (byte != '\n') {
            line_.add(byte);
            continue;
        }
        if (line_.size > most_bytes || line_.text.find_first_not_of(" \t\r") != std::string::npos) {
            messages.push_back(line_.read());
        }
        line_ = {};
    }
    return messages;
}

void MessageReader::Line::add(char byte) {
    constexpr std::size_t longest_outline = 4096;
    if (++size <= most_bytes) {
        text += byte;
    }
    const std::size_t depth_before = depth;
    if (is_in_string) {
        is_in_string = is_escaped || byte != '"';
        is_escaped = !is_escaped && byte == '\\';
    } else if (byte == '"') {
        is_in_string = true;
    } else if (byte == '[' || byte == '{') {
        is_too_deep |= ++depth > most_depth;
    } else if ((byte == ']' || byte == '}') && depth > 0) {
        --depth;
    }
    if (std::min(depth, depth_before) <= 1 && outline.size() < longest_outline) {
        outline += byte;
    }
}

Message MessageReader::Line::read() const {
    Message message{.value = nullptr};
    if (size > most_bytes) {
        message.fault = "The message is over " + std::to_string(most_bytes >> 20U) + " MiB. Send the data in parts.";
    } else if (is_too_deep) {
        message.fault = "The message is nested more than " + std::to_string(most_depth) + " levels deep.";
    } else {
        message.value = nlohmann::json::parse(text, nullptr, false);
        // The parser takes a zero byte for the end.
        if (!message.value.is_discarded() && text.find('\0') == std::string::npos) {
            return message;
        }
        message.fault = "The message is not one line of valid JSON in UTF-8.";
        message.code = RpcCode::parse_error;
    }
    auto top_level = nlohmann::json::parse(outline, nullptr, false);
    message.value = top_level.is_object() ? std::move(top_level) : nullptr;
    return message;
}

} // namespace pyforcalc::chat
