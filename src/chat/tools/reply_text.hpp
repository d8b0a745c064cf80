#pragma once

// Text that is valid in JSON and sized for a model. Lengths count UTF-16 units.

#include "chat/tools/tool.hpp"
#include "office/short_text.hpp"

#include <string>
#include <string_view>

namespace pyforcalc::chat {

// What the lists of one reply may take together, as JSON.
inline constexpr std::size_t reply_characters = 24'000;
// Of one text among many.
inline constexpr std::size_t brief_text = 200;

using calc::shortened;
using calc::valid_utf8;

struct TextWindow {
    std::size_t offset = 0;
    std::size_t longest = brief_text;
};

// A string if the window holds all of it. Else {text, length}, with next_text_offset if more follows.
Json text_json(std::u16string_view text, TextWindow window = {});

// Fills lists until they have taken their share of a reply. The first item always fits, so that paging moves on.
class ReplyRoom {
public:
    explicit ReplyRoom(std::size_t characters = reply_characters) : left_(characters) {}

    // False once an item hasn't fitted.
    bool take(const Json& item);

private:
    std::size_t left_;
    bool is_untouched_ = true;
};

// Appends a sentence to the reply's `note`.
void add_note(Json& reply, const std::string& sentence);

// An argument that counts something; 0 if it is absent.
std::int32_t count_argument(const ToolCall& call, const char* name);

} // namespace pyforcalc::chat
