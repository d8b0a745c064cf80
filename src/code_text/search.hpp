#pragma once

#include "code_text/text_edit.hpp"

#include <span>
#include <vector>

namespace pyforcalc::code_text {

struct Search {
    std::u16string text;
    bool matches_case = false;
    bool wants_whole_words = false;
};

// In order, and without overlap.
std::vector<Span> matches_in(std::u16string_view code, const Search& search);
// One edit for all of them, so that one Undo takes it back. There must be a match.
TextEdit replace_matches(std::u16string_view code, std::span<const Span> matches, std::u16string_view replacement);
bool starts_with_in_any_case(std::u16string_view text, std::u16string_view start);

} // namespace pyforcalc::code_text
