#pragma once

#include <string>

namespace pyforcalc::code_text {

// Offsets count UTF-16 units.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    static Span at(std::size_t offset) { return {.begin = offset, .end = offset}; }
    [[nodiscard]] std::size_t size() const { return end - begin; }
    [[nodiscard]] bool is_empty() const { return begin == end; }
    [[nodiscard]] std::u16string_view of(std::u16string_view text) const { return text.substr(begin, size()); }
    bool operator==(const Span&) const = default;
};

// What a key does to the code.
struct TextEdit {
    Span replaced;
    std::u16string text{};
    Span selected{}; // afterwards

    // Leaves the caret after the text.
    static TextEdit typing(Span replaced, std::u16string text) {
        const auto end = replaced.begin + text.size();
        return {.replaced = replaced, .text = std::move(text), .selected = Span::at(end)};
    }
};

} // namespace pyforcalc::code_text
