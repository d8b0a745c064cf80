#include "code_text/folding.hpp"

#include "code_text/source.hpp"

#include <algorithm>

namespace pyforcalc::code_text {
namespace {

// A place where a line may be folded.
struct Crease {
    Span dropped; // the spaces there
    int depth;    // of brackets

    [[nodiscard]] std::u16string_view ending() const { return depth > 0 ? u"" : u" \\"; }
};

// `depth` is that at the line's start, and then at its end.
std::vector<Crease> creases_in(const Source& source, Span line, int& depth) {
    const auto& code = source.text();
    const auto is_among = [&](std::size_t at, std::u16string_view units) {
        return at < code.size() && units.find(code[at]) != std::u16string_view::npos;
    };
    std::vector<Crease> creases;
    for (auto at = code.find_first_not_of(u" \t", line.begin); at < line.end;) {
        const auto token = source.token_before(at + 1);
        if (token && token->kind == TokenKind::bracket) {
            depth = std::max(depth + (is_among(at, u"([{") ? 1 : -1), 0);
        }
        const bool may_take_attribute =
            token ? token->kind != TokenKind::number && token->kind != TokenKind::keyword : is_word_unit(code[at]);
        const bool is_before_a_list = is_among(at, u"([{,");
        const auto end = token ? token->span.end : at + 1;
        at = std::min(code.find_first_not_of(u' ', end), code.size());
        if (at < line.end && !is_among(at, u")]}#\\\r") &&
            (at > end || is_before_a_list || (may_take_attribute && is_among(at, u".")))) {
            creases.push_back({.dropped = {.begin = end, .end = at}, .depth = depth});
        }
    }
    return creases;
}

// Among those that leave the line at least half full, the last of the outermost. Else the one nearest to its end.
const Crease& best_crease(std::span<const Crease> creases, std::size_t begin, std::size_t room) {
    const auto* best = &creases.front();
    for (const auto& crease : creases) {
        if (crease.dropped.begin - begin + crease.ending().size() > room) {
            break;
        }
        if (crease.depth <= best->depth || best->dropped.begin - begin < room / 2) {
            best = &crease;
        }
    }
    return *best;
}

} // namespace

std::u16string folded_to(std::size_t columns, std::u16string code) {
    const Source source(std::move(code));
    std::u16string folded;
    int depth = 0;
    for (std::size_t index = 0; index < source.line_count(); ++index) {
        auto rest = source.line(index);
        const auto all = creases_in(source, rest, depth);
        const auto own_indent = std::min(rest.of(source.text()).find_first_not_of(u" \t"), columns);
        // Less than a block's, so that it isn't taken for one.
        const auto indent = std::min(own_indent + 2, columns / 2);
        auto room = columns;
        for (std::span creases(all); rest.size() > room && !creases.empty(); room = columns - indent) {
            const auto& crease = best_crease(creases, rest.begin, room);
            folded.append(source.text(), rest.begin, crease.dropped.begin - rest.begin).append(crease.ending());
            folded.append(1, u'\n').append(indent, u' ');
            rest.begin = crease.dropped.end;
            creases = creases.subspan(static_cast<std::size_t>(&crease - creases.data()) + 1);
        }
        folded.append(rest.of(source.text())).append(index + 1 < source.line_count() ? 1 : 0, u'\n');
    }
    return folded;
}

} // namespace pyforcalc::code_text
