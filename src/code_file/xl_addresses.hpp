#pragma once

// The addresses that a Python cell's code gives to xl.

#include "code_file/section.hpp"

#include <string_view>
#include <vector>

namespace pyforcalc::code_file {

// What stands between the quotes in each xl("..."), as views into the code. Only Python can tell which of them are
// calls, but one in a comment may as well follow its cells.
std::vector<std::u16string_view> xl_strings_in(std::u16string_view code);

// What a cell holds that many rows further down a filled column.
Content filled_down(Content content, std::int32_t rows);

struct MovedCode {
    std::u16string code;
    std::u16string doubtful_address{}; // a new one beside others that have moved; it stays as it was typed
};

// `edited` was made from `before`, which has since become `after`. If nothing but addresses changed in that, this is
// `edited` with the same changes.
std::optional<MovedCode> with_addresses_moved(std::u16string_view edited, std::u16string_view before,
                                              std::u16string_view after);

} // namespace pyforcalc::code_file
