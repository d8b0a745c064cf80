#pragma once

#include <string>
#include <string_view>

namespace pyforcalc::ui::editor {

struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

// What a key does to the code.
struct TextEdit {
    Span replaced;
    std::u16string text{};
    Span selected{}; // afterwards
};

// The new line has the indent of the one before, and one level more after a colon.
TextEdit break_line(std::u16string_view code, Span selection);
// With no selection, spaces up to the next level. Otherwise a level more for each of its lines.
TextEdit indent(std::u16string_view code, Span selection);
TextEdit outdent(std::u16string_view code, Span selection);

} // namespace pyforcalc::ui::editor
