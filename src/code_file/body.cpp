#include "code_file/body.hpp"

#include "codec/utf.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace pyforcalc::code_file {
namespace {

constexpr std::u16string_view escape_start = u"\\u{";

bool starts_pair(std::u16string_view text) {
    return text.size() > 1 && (text[0] & 0xFC00) == 0xD800 && (text[1] & 0xFC00) == 0xDC00;
}

// An editor would change it or break the line there, a terminal would obey it, or UTF-8 can't hold it.
bool is_fragile(char16_t unit) {
    return (unit < u' ' && unit != u'\n' && unit != u'\t') || (unit >= 0x7F && unit < 0xA0) || unit == 0x2028 ||
           unit == 0x2029 || (unit >= 0xD800 && unit < 0xE000) || unit == 0xFEFF || unit >= 0xFFFE;
}

bool has_fragile(std::u16string_view code) {
    for (; !code.empty(); code.remove_prefix(starts_pair(code) ? 2 : 1)) {
        if (!starts_pair(code) && is_fragile(code.front())) {
            return true;
        }
    }
    return false;
}

std::u16string with_escapes(std::u16string_view code) {
    std::u16string text;
    for (; !code.empty(); code.remove_prefix(starts_pair(code) ? 2 : 1)) {
        if (starts_pair(code)) {
            text += code.substr(0, 2);
        } else if (is_fragile(code.front()) || code.starts_with(escape_start)) {
            std::array<char, 4> digits{};
            auto* end = std::to_chars(digits.begin(), digits.end(), static_cast<unsigned>(code.front()), 16).ptr;
            text.append(escape_start).append(digits.begin(), end) += u'}';
        } else {
            text += code.front();
        }
    }
    return text;
}

std::u16string without_escapes(std::u16string_view text) {
    constexpr std::size_t longest_rest = 5;
    std::u16string code;
    while (!text.empty()) {
        if (text.starts_with(escape_start)) {
            const auto rest = codec::utf8_of(text.substr(escape_start.size(), longest_rest));
            std::uint16_t unit = 0;
            const auto read = std::from_chars(rest.data(), rest.data() + rest.size(), unit, 16);
            if (read.ec == std::errc{} && *read.ptr == '}') {
                code += static_cast<char16_t>(unit);
                text.remove_prefix(escape_start.size() + static_cast<std::size_t>(read.ptr - rest.data()) + 1);
                continue;
            }
        }
        code += text.front();
        text.remove_prefix(1);
    }
    return code;
}

// Just after the # of a line at which VS Code or Jupytext would start a cell, were it not for any backslashes there.
std::size_t guard_position(std::u16string_view line) {
    constexpr auto blanks = u" \t\u00a0";
    const auto hash = line.find_first_not_of(blanks);
    if (hash == std::u16string_view::npos || line[hash] != u'#') {
        return 0;
    }
    auto rest = line.substr(std::min(line.find_first_not_of(u'\\', hash + 1), line.size()));
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    return rest.starts_with(u"%%") || rest.starts_with(u"<codecell>") || rest.starts_with(u"In[") ? hash + 1 : 0;
}

enum class Guards : std::uint8_t { add, remove };

std::u16string with_guards(std::u16string_view text, Guards guards) {
    std::u16string changed;
    while (!text.empty()) {
        std::u16string line(text.substr(0, std::min(text.find(u'\n'), text.size() - 1) + 1));
        text.remove_prefix(line.size());
        if (const auto position = guard_position(line); position > 0 && guards == Guards::add) {
            line.insert(position, 1, u'\\');
        } else if (position > 0 && line[position] == u'\\') {
            line.erase(position, 1);
        }
        changed += line;
    }
    return changed;
}

} // namespace

Body Body::of(std::u16string code) {
    const auto plain = boost::replace_all_copy(code, std::u16string_view(u"\r\n"), std::u16string_view(u"\n"));
    Body body;
    body.is_crlf = plain.size() < code.size() &&
                   code.size() - plain.size() == static_cast<std::size_t>(std::ranges::count(code, u'\n'));
    if (body.is_crlf) {
        code = plain;
    }
    const auto end = code.find_last_not_of(u'\n') + 1;
    body.newlines = static_cast<std::int32_t>(code.size() - end);
    code.erase(end);
    body.is_escaped = has_fragile(code);
    body.lines = codec::utf8_of(with_guards(body.is_escaped ? with_escapes(code) : code, Guards::add));
    return body;
}

std::u16string Body::code() const {
    auto text = with_guards(codec::utf16_of(lines), Guards::remove);
    text.erase(text.find_last_not_of(u'\n') + 1);
    text.append(newlines, u'\n');
    if (is_crlf) {
        boost::replace_all(text, std::u16string_view(u"\n"), std::u16string_view(u"\r\n"));
    }
    return is_escaped ? without_escapes(text) : text;
}

} // namespace pyforcalc::code_file
