#pragma once

// Any code as lines that survive an editor, and that nothing takes for the start of a section.

#include <cstdint>
#include <string>
#include <string_view>

namespace pyforcalc::code_file {

struct Body {
    std::string lines{};       // UTF-8, with line feeds between. Those at the end don't count.
    std::int32_t newlines = 0; // how many end the code
    bool is_crlf = false;      // each line of the code ends in CR LF
    bool is_escaped = false;   // \u{1b} stands for a character

    static Body of(std::u16string code);
    [[nodiscard]] std::u16string code() const;
};

} // namespace pyforcalc::code_file
