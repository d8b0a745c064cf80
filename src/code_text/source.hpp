#pragma once

#include "code_text/text_edit.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace pyforcalc::code_text {

enum class TokenKind : std::uint8_t { keyword, builtin, definition, number, string, comment, bracket };

struct Token {
    Span span;
    TokenKind kind;
};

bool is_word_unit(char16_t unit);

// Python code with its lines and tokens. It need not be valid: it is read while it is being typed.
class Source {
public:
    explicit Source(std::u16string text = {});

    [[nodiscard]] const std::u16string& text() const { return text_; }

    // Lines count from 0, and their spans leave out the line break.
    [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
    [[nodiscard]] std::size_t line_at(std::size_t offset) const;
    [[nodiscard]] Span line(std::size_t index) const;

    // Those that overlap the span, in order. Plain names and operators are no tokens.
    [[nodiscard]] std::span<const Token> tokens_in(Span span) const;
    // The one that holds the unit before the offset.
    [[nodiscard]] std::optional<Token> token_before(std::size_t offset) const;
    [[nodiscard]] Span word_at(std::size_t offset) const;
    // The bracket beside the caret and its partner. Nothing if it has none.
    [[nodiscard]] std::vector<Span> brackets_at(std::size_t caret) const;

private:
    std::u16string text_;
    std::vector<std::size_t> line_starts_{0};
    std::vector<Token> tokens_;
};

} // namespace pyforcalc::code_text
