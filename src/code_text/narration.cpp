#include "code_text/narration.hpp"

#include "codec/utf.hpp"

#include <algorithm>

namespace pyforcalc::code_text {
namespace {

constexpr std::size_t longest_speech = 400;

std::u16string spoken_part(std::u16string_view text) {
    return text.size() > longest_speech ? std::u16string(text.substr(0, longest_speech)) + u"…" : std::u16string(text);
}

} // namespace

std::u16string spoken_line(const Source& source, std::size_t caret) {
    const auto index = source.line_at(caret);
    const auto text = source.line(index).of(source.text());
    const auto indent = std::min(text.find_first_not_of(u" \t"), text.size());
    const auto place = "line " + std::to_string(index + 1) + (indent > 0 ? ", indent " + std::to_string(indent) : "");
    return codec::utf16_of(place) + u": " + (indent == text.size() ? u"blank" : spoken_part(text.substr(indent)));
}

std::u16string spoken_move(const Source& source, std::size_t before, std::size_t caret, Span selection) {
    const auto& text = source.text();
    if (!selection.is_empty()) {
        return u"selected: " + spoken_part(selection.of(text));
    }
    if (source.line_at(std::min(before, text.size())) != source.line_at(caret)) {
        return spoken_line(source, caret);
    }
    if (caret == source.line(source.line_at(caret)).end) {
        return u"end of line";
    }
    if (text[caret] == u' ' || text[caret] == u'\t') {
        return text[caret] == u' ' ? u"space" : u"tab";
    }
    if (std::max(before, caret) - std::min(before, caret) > 1 && is_word_unit(text[caret])) {
        return spoken_part(source.word_at(caret).of(text));
    }
    const bool starts_a_pair = (text[caret] & 0xFC00) == 0xD800;
    return text.substr(caret, starts_a_pair ? 2 : 1);
}

} // namespace pyforcalc::code_text
