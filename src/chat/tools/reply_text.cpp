#include "chat/tools/reply_text.hpp"

#include "office/strings.hpp"

#include <algorithm>
#include <utility>

namespace pyforcalc::chat {

Json text_json(std::u16string_view text, TextWindow window) {
    const auto start = calc::boundary_near(text, window.offset);
    const auto end = calc::boundary_near(text, start + window.longest);
    if (end - start == text.size()) {
        return valid_utf8(text);
    }
    Json part{{"text", valid_utf8(text.substr(start, end - start))}, {"length", text.size()}};
    if (end < text.size()) {
        part["next_text_offset"] = end;
    }
    return part;
}

bool ReplyRoom::take(const Json& item) {
    const auto size = item.dump(-1, ' ', false, Json::error_handler_t::replace).size() + 1;
    const bool fits = std::exchange(is_untouched_, false) || size <= left_;
    left_ -= std::min(size, left_);
    return fits;
}

void add_note(Json& reply, const std::string& sentence) {
    const auto before = reply.value("note", "");
    reply["note"] = before.empty() ? sentence : before + " " + sentence;
}

std::int32_t count_argument(const ToolCall& call, const char* name) {
    return static_cast<std::int32_t>(std::clamp(call.arguments.value(name, 0.0), 0.0, 2e9));
}

} // namespace pyforcalc::chat
