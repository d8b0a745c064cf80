#include "cli/text.hpp"

#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>

namespace pyforcalc::cli {
namespace {

namespace utf = boost::locale::utf;

std::string hex_byte(char byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto value = static_cast<unsigned char>(byte);
    return {digits[value / 16U], digits[value % 16U]};
}

bool is_plain_in_path(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           std::string_view("/-_.").find(byte) != std::string_view::npos;
}

bool is_control(utf::code_point point) {
    return (point < 0x20 && point != '\n' && point != '\t') || (point >= 0x7F && point < 0xA0);
}

} // namespace

std::string printable(std::string_view text) {
    std::string shown;
    for (auto next = text.begin(); next != text.end();) {
        const auto start = next;
        const auto point = utf::utf_traits<char>::decode(next, text.end());
        if (!utf::is_valid_codepoint(point) || is_control(point)) {
            shown += "\\x" + hex_byte(*start);
            next = start + 1;
        } else {
            shown.append(start, next);
        }
    }
    return shown;
}

bool is_utf8(std::string_view text) {
    for (auto next = text.begin(); next != text.end();) {
        if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) {
            return false;
        }
    }
    return true;
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string indented(std::string_view text, std::size_t spaces) {
    std::istringstream lines{std::string(text)};
    std::string block;
    for (std::string line; std::getline(lines, line);) {
        block.append(spaces, ' ').append(line).append("\n");
    }
    return block;
}

std::string shell_word(const std::string& text) {
    const bool is_plain = !text.empty() && std::ranges::all_of(text, is_plain_in_path);
    return is_plain ? text : "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

std::string file_url(const std::filesystem::path& absolute) {
    std::string url = "file://";
    for (const char byte : absolute.native()) {
        url += is_plain_in_path(byte) ? std::string(1, byte) : "%" + hex_byte(byte);
    }
    return url;
}

} // namespace pyforcalc::cli
