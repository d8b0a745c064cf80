#include "code_text/source.hpp"

#include "codec/ascii.hpp"

#include <algorithm>

namespace pyforcalc::code_text {
namespace {

constexpr std::u16string_view keywords =
    u" False None True and as assert async await break class continue def del elif else except finally for from global"
    u" if import in is lambda nonlocal not or pass raise return try while with yield ";
constexpr std::u16string_view builtins =
    u" xl abs all any bool bytes callable chr complex dict dir divmod enumerate filter float format frozenset getattr"
    u" hasattr int isinstance iter len list map max min next object open ord pow print range repr reversed round set"
    u" setattr slice sorted str sum super tuple type zip ";
constexpr std::u16string_view string_prefixes = u" r u b f t br rb fr rf tr rt ";
constexpr std::u16string_view openers = u"([{";
constexpr std::u16string_view closers = u")]}";

bool is_listed(std::u16string_view word, std::u16string_view list) {
    return list.find(u' ' + std::u16string(word) + u' ') != std::u16string_view::npos;
}

bool is_quote(char16_t unit) {
    return unit == u'"' || unit == u'\'';
}

bool is_string_prefix(std::u16string word) {
    constexpr char16_t lower_case_bit = 0x20;
    std::ranges::for_each(word, [](char16_t& unit) { unit |= lower_case_bit; });
    return is_listed(word, string_prefixes);
}

// A string that isn't closed ends with its line, or with the code if it has three quotes.
std::size_t end_of_string(std::u16string_view code, std::size_t open) {
    const std::u16string three(3, code[open]);
    const std::u16string_view quotes = code.substr(open).starts_with(three) ? three : code.substr(open, 1);
    for (auto at = open + quotes.size(); at < code.size(); at += code[at] == u'\\' ? 2 : 1) {
        if (code.substr(at).starts_with(quotes)) {
            return at + quotes.size();
        }
        if (code[at] == u'\n' && quotes.size() == 1) {
            return at;
        }
    }
    return code.size();
}

std::size_t end_of_word(std::u16string_view code, std::size_t at) {
    while (at < code.size() && is_word_unit(code[at])) {
        ++at;
    }
    return at;
}

std::size_t end_of_number(std::u16string_view code, std::size_t start) {
    const bool is_hexadecimal = code.substr(start).starts_with(u"0x") || code.substr(start).starts_with(u"0X");
    auto at = end_of_word(code, start);
    if (code.substr(at).starts_with(u'.')) {
        at = end_of_word(code, at + 1);
    }
    const bool has_signed_exponent = !is_hexadecimal && (code[at - 1] == u'e' || code[at - 1] == u'E') &&
                                     (code.substr(at).starts_with(u'-') || code.substr(at).starts_with(u'+'));
    return has_signed_exponent ? end_of_word(code, at + 1) : at;
}

std::optional<TokenKind> kind_of_word(std::u16string_view code, Span word, std::u16string_view word_before) {
    const auto before = code.substr(0, word.begin);
    if (is_listed(word.of(code), keywords)) {
        return TokenKind::keyword;
    }
    if (word_before == u"def" || word_before == u"class") {
        return TokenKind::definition;
    }
    return !before.ends_with(u'.') && is_listed(word.of(code), builtins) ? std::optional(TokenKind::builtin)
                                                                         : std::nullopt;
}

std::vector<Token> tokens_of(std::u16string_view code) {
    std::vector<Token> tokens;
    std::u16string_view word_before;
    for (Span span; span.begin < code.size(); span.begin = span.end) {
        const char16_t unit = code[span.begin];
        std::optional<TokenKind> kind;
        span.end = span.begin + 1;
        if (unit == u'#') {
            span.end = std::min(code.find(u'\n', span.begin), code.size());
            kind = TokenKind::comment;
        } else if (codec::is_ascii_digit(unit) ||
                   (unit == u'.' && span.end < code.size() && codec::is_ascii_digit(code[span.end]))) {
            span.end = end_of_number(code, span.begin);
            kind = TokenKind::number;
        } else if (is_quote(unit)) {
            span.end = end_of_string(code, span.begin);
            kind = TokenKind::string;
        } else if (is_word_unit(unit)) {
            span.end = end_of_word(code, span.begin);
            if (span.end < code.size() && is_quote(code[span.end]) && is_string_prefix(std::u16string(span.of(code)))) {
                span.end = end_of_string(code, span.end);
                kind = TokenKind::string;
            } else {
                kind = kind_of_word(code, span, word_before);
            }
        } else if (openers.find(unit) != std::u16string_view::npos || closers.find(unit) != std::u16string_view::npos) {
            kind = TokenKind::bracket;
        }
        word_before = unit == u' ' ? word_before : span.of(code);
        if (kind) {
            tokens.push_back({.span = span, .kind = *kind});
        }
    }
    return tokens;
}

} // namespace

bool is_word_unit(char16_t unit) {
    constexpr char16_t last_latin_symbol = 0xBF;
    return codec::is_ascii_letter(unit) || codec::is_ascii_digit(unit) || unit == u'_' || unit > last_latin_symbol;
}

Source::Source(std::u16string text) : text_(std::move(text)), tokens_(tokens_of(text_)) {
    for (auto at = text_.find(u'\n'); at != std::u16string::npos; at = text_.find(u'\n', at + 1)) {
        line_starts_.push_back(at + 1);
    }
}

std::size_t Source::line_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1;
}

Span Source::line(std::size_t index) const {
    return {.begin = line_starts_.at(index),
            .end = index + 1 < line_count() ? line_starts_[index + 1] - 1 : text_.size()};
}

std::span<const Token> Source::tokens_in(Span span) const {
    const auto first = std::ranges::partition_point(tokens_, [&](auto token) { return token.span.end <= span.begin; });
    return {first, std::partition_point(first, tokens_.end(), [&](auto token) { return token.span.begin < span.end; })};
}

std::optional<Token> Source::token_before(std::size_t offset) const {
    const auto found = offset > 0 ? tokens_in({.begin = offset - 1, .end = offset}) : std::span<const Token>();
    return found.empty() ? std::nullopt : std::optional(found.front());
}

Span Source::word_at(std::size_t offset) const {
    Span word{.begin = offset, .end = end_of_word(text_, offset)};
    while (word.begin > 0 && is_word_unit(text_[word.begin - 1])) {
        --word.begin;
    }
    return word;
}

std::vector<Span> Source::brackets_at(std::size_t caret) const {
    std::vector<Span> open;
    std::vector<Span> starting_at_caret;
    for (const auto& [span, kind] : tokens_) {
        if (kind != TokenKind::bracket) {
            continue;
        }
        const auto closer = closers.find(text_[span.begin]);
        if (closer == std::u16string_view::npos) {
            open.push_back(span);
        } else if (!open.empty() && text_[open.back().begin] == openers[closer]) {
            const auto opener = open.back();
            open.pop_back();
            if (opener.end == caret || span.end == caret) {
                return {opener, span};
            }
            if (opener.begin == caret || span.begin == caret) {
                starting_at_caret = {opener, span};
            }
        }
    }
    return starting_at_caret;
}

} // namespace pyforcalc::code_text
