#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pyforcalc::cli {

// Text that a terminal shows and doesn't obey: control characters other than line feed and tab, and bytes that aren't
// UTF-8, become \xNN.
std::string printable(std::string_view text);

bool is_utf8(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

// Each line indented and ended.
std::string indented(std::string_view text, std::size_t spaces);

// One word for a shell, for commands that we suggest.
std::string shell_word(const std::string& text);

// Every special byte is escaped, so the URL is also safe as the value of a bootstrap variable.
std::string file_url(const std::filesystem::path& absolute);

} // namespace pyforcalc::cli
