#include "excel/write/python_text.hpp"

#include "codec/ascii.hpp"

#include <algorithm>
#include <span>

namespace pyforcalc::excel::write {
namespace {

using Kind = PythonToken::Kind;
constexpr auto nowhere = std::u16string_view::npos;

bool is_in_python_word(char16_t unit) {
    return codec::is_ascii_letter(unit) || codec::is_ascii_digit(unit) || unit == u'_' || unit > 127;
}

// The text starts with a quote.
std::u16string_view opening_quotes(std::u16string_view text) {
    return text.substr(0, text.starts_with(u"'''") || text.starts_with(uR"(""")") ? 3 : 1);
}

// One that is never closed ends with its line, or with the code.
std::size_t string_length(std::u16string_view text) {
    const auto quotes = opening_quotes(text);
    for (auto at = quotes.size(); at < text.size(); at += text[at] == u'\\' ? 2 : 1) {
        if (text.substr(at).starts_with(quotes)) {
            return at + quotes.size();
        }
        if (quotes.size() == 1 && text[at] == u'\n') {
            return at;
        }
    }
    return text.size();
}

void add_tokens(std::u16string_view code, std::size_t at, bool is_in_string, std::vector<PythonToken>& tokens);

// The f-string runs from `at` to the end of `code`.
void add_tokens_of_fields(std::u16string_view code, std::size_t at, std::vector<PythonToken>& tokens) {
    for (at = code.find(u'{', at); at != nowhere; at = code.find(u'{', at)) {
        if (code.substr(at).starts_with(u"{{")) {
            at += 2;
        } else {
            const auto end = code.find(u'}', at);
            add_tokens(code.substr(0, end), at + 1, true, tokens);
            at = end;
        }
    }
}

void add_tokens(std::u16string_view code, std::size_t at, bool is_in_string, std::vector<PythonToken>& tokens) {
    while (at < code.size()) {
        const auto rest = code.substr(at);
        const auto word = rest.substr(0, std::ranges::find_if_not(rest, is_in_python_word) - rest.begin());
        const auto after = rest.substr(word.size());
        std::size_t length = std::max<std::size_t>(word.size(), 1);
        if (word.size() <= 2 && word.find_first_not_of(u"rRbBuUfF") == nowhere &&
            (after.starts_with(u'\'') || after.starts_with(u'"'))) {
            length = word.size() + string_length(after);
            if (word.find_first_of(u"fF") != nowhere && !is_in_string) {
                add_tokens_of_fields(code.substr(0, at + length), at, tokens);
            } else {
                tokens.push_back({.kind = Kind::string, .text = rest.substr(0, length), .begin = at});
            }
        } else if (rest.front() == u'#' && !is_in_string) {
            length = std::min(rest.find(u'\n'), rest.size());
        } else if (rest.front() > u' ' && rest.front() != u'\\') {
            tokens.push_back(
                {.kind = word.empty() ? Kind::other : Kind::word, .text = rest.substr(0, length), .begin = at});
        }
        at += length;
    }
}

// A reference has no use for escapes other than those of quotes and backslashes.
std::u16string value_of_string(std::u16string_view text) {
    const auto prefix = text.substr(0, text.find_first_of(u"'\""));
    text.remove_prefix(prefix.size());
    const auto quotes = opening_quotes(text).size();
    text.remove_prefix(quotes);
    text.remove_suffix(std::min(quotes, text.size()));
    const bool is_raw = prefix.find_first_of(u"rR") != nowhere;
    std::u16string value;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool is_escape = !is_raw && text[at] == u'\\' && text.find_first_of(u"'\"\\", at + 1) == at + 1;
        at += is_escape ? 1 : 0;
        value += text[at];
    }
    return value;
}

// `tokens` start just after the call's first argument.
std::vector<XlCall::Argument> further_arguments(std::u16string_view code, std::span<const PythonToken> tokens,
                                                std::size_t end_of_last) {
    std::vector<XlCall::Argument> arguments;
    while (!tokens.empty() && tokens.front().text == u",") {
        tokens = tokens.subspan(1);
        std::size_t count = 0;
        for (int depth = 0; count < tokens.size(); ++count) {
            const auto text = tokens[count].text;
            if (depth == 0 && (text == u"," || text == u")")) {
                break;
            }
            depth += text == u"(" || text == u"[" || text == u"{" ? 1 : 0;
            depth -= text == u")" || text == u"]" || text == u"}" ? 1 : 0;
        }
        if (count != 0) {
            const bool has_keyword = count > 2 && tokens[1].text == u"=" && tokens[2].text != u"=";
            const auto begin = tokens[has_keyword ? 2 : 0].begin;
            const auto end = tokens[count - 1].end();
            arguments.push_back({.keyword = has_keyword ? tokens[0].text : u"",
                                 .value = code.substr(begin, end - begin),
                                 .begin = end_of_last,
                                 .end = end});
            end_of_last = end;
        }
        tokens = tokens.subspan(count);
    }
    return arguments;
}

} // namespace

std::vector<PythonToken> python_tokens(std::u16string_view code) {
    std::vector<PythonToken> tokens;
    add_tokens(code, 0, false, tokens);
    return tokens;
}

Words words_in(std::u16string_view code) {
    Words words;
    std::u16string_view before;
    for (const auto& token : python_tokens(code)) {
        if (token.kind == Kind::word && before != u"." && token.text.front() > u'9') {
            words.emplace(token.text);
        }
        before = token.text;
    }
    return words;
}

const XlCall::Argument* XlCall::argument(std::u16string_view keyword, std::size_t position) const {
    if (const auto found = std::ranges::find(more, keyword, &Argument::keyword); found != more.end()) {
        return &*found;
    }
    return position < more.size() && more[position].keyword.empty() ? &more[position] : nullptr;
}

std::vector<XlCall> xl_calls_in(std::u16string_view code) {
    const auto tokens = python_tokens(code);
    std::vector<XlCall> calls;
    for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
        const auto& string = tokens[at + 2];
        if (tokens[at].text == u"xl" && (at == 0 || tokens[at - 1].text != u".") && tokens[at + 1].text == u"(" &&
            string.kind == Kind::string && (tokens[at + 3].text == u"," || tokens[at + 3].text == u")")) {
            calls.push_back({.string = string,
                             .reference = value_of_string(string.text),
                             .more = further_arguments(code, std::span(tokens).subspan(at + 3), string.end())});
        }
    }
    return calls;
}

} // namespace pyforcalc::excel::write
