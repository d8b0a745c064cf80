#include "chat/tools/reply_text.hpp"

#include "office/strings.hpp"

#include <rtl/character.hxx>

#include <algorithm>
#include <utility>

namespace pyforcalc::chat {
namespace {

bool splits_pair(std::u16string_view text, std::size_t index) {
    return index > 0 && index < text.size() && rtl::isHighSurrogate(text[index - 1]) &&
           rtl::isLowSurrogate(text[index]);
}

std::size_t boundary_near(std::u16string_view text, std::size_t index) {
    return splits_pair(text, index) ? index + 1 : std::min(index, text.size());
}

} // namespace

std::string valid_utf8(std::u16string_view text) {
    std::u16string mended(text);
    for (std::size_t index = 0; index < text.size(); ++index) {
        const bool is_half = rtl::isHighSurrogate(text[index]) || rtl::isLowSurrogate(text[index]);
        if (is_half && !splits_pair(text, index) && !splits_pair(text, index + 1)) {
            mended[index] = u'\uFFFD';
        }
    }
    return calc::to_utf8(calc::from_utf16(mended));
}

std::string shortened(std::string_view text, std::size_t longest) {
    const auto decoded = calc::from_utf8(text);
    const auto units = calc::view_of(decoded);
    if (units.size() <= longest) {
        return valid_utf8(units);
    }
    const auto head_end = boundary_near(units, longest / 2);
    const auto tail_start = boundary_near(units, units.size() - longest / 2);
    return valid_utf8(units.substr(0, head_end)) + " [" + std::to_string(tail_start - head_end) +
           " characters left out] " + valid_utf8(units.substr(tail_start));
}

Json text_json(std::u16string_view text, TextWindow window) {
    const auto start = boundary_near(text, window.offset);
    const auto end = boundary_near(text, start + window.longest);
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
