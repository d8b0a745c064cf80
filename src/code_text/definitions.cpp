#include "code_text/definitions.hpp"

#include "code_text/source.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pyforcalc::code_text {
namespace {

constexpr std::u16string_view blank_units = u" \t\r\n\\";

// From `begin` to the colon that ends a `def`'s header. Nothing if there is none.
std::optional<std::u16string> signature_from(const Source& source, std::size_t begin) {
    constexpr std::size_t longest_header = 10'000;
    const auto& code = source.text();
    std::u16string signature;
    int depth = 0;
    bool follows_blank = false;
    for (auto at = begin; at < std::min(code.size(), begin + longest_header);) {
        const auto token = source.token_before(at + 1);
        const auto part = (token ? token->span : Span{.begin = at, .end = at + 1}).of(code);
        at += part.size();
        if (depth == 0 && (part == u":" || part == u"\n")) {
            return part == u":" ? std::optional(signature) : std::nullopt;
        }
        if (token ? token->kind == TokenKind::comment : blank_units.find(part) != std::u16string_view::npos) {
            follows_blank = true;
            continue;
        }
        if (token && token->kind == TokenKind::bracket) {
            depth += part.find_first_of(u"([{") == 0 ? 1 : -1;
        }
        const bool ends_parameters = depth == 0 && part == u")";
        if (ends_parameters && signature.ends_with(u',')) {
            signature.pop_back();
        }
        if (follows_blank && !ends_parameters && !signature.empty() && !signature.ends_with(u'(')) {
            signature += u' ';
        }
        follows_blank = false;
        for (const auto unit : part) {
            signature += unit == u'\n' || unit == u'\r' ? u' ' : unit;
        }
    }
    return std::nullopt;
}

// The decorator may also have been imported from pyforcalc by name.
bool is_decorator(std::u16string_view line, const std::u16string& name) {
    const auto decorator = line.substr(0, line.find_first_of(u"( \t\r#"));
    return decorator == u"@pyforcalc." + name || decorator == u"@" + name;
}

// Of the string that comes first in the body of the `def` whose name ends at `begin`.
std::u16string summary_from(const Source& source, std::size_t begin) {
    const auto& code = source.text();
    int depth = 0;
    bool is_in_body = false;
    for (auto at = begin; at < code.size();) {
        const auto token = source.token_before(at + 1);
        const auto part = (token ? token->span : Span{.begin = at, .end = at + 1}).of(code);
        at += part.size();
        if (!is_in_body) {
            if (token && token->kind == TokenKind::bracket) {
                depth += part.find_first_of(u"([{") == 0 ? 1 : -1;
            }
            is_in_body = depth == 0 && part == u":";
        } else if (token && token->kind == TokenKind::string) {
            const auto opening = part.find_first_of(u"\"'");
            const std::u16string padding = part[opening] + std::u16string(u" \t\r\n");
            auto text = part.substr(std::min(part.find_first_not_of(padding, opening), part.size()));
            text = text.substr(0, text.find(u'\n'));
            return std::u16string(text.substr(0, text.find_last_not_of(padding) + 1));
        } else if (token ? token->kind != TokenKind::comment : blank_units.find(part) == std::u16string_view::npos) {
            break;
        }
    }
    return {};
}

} // namespace

std::vector<Definition> definitions_in(std::u16string code) {
    const Source source(std::move(code));
    std::vector<Definition> found;
    std::map<std::u16string, std::size_t> last_with_name;
    bool is_marked = false;
    bool is_marked_as_script = false;
    for (std::size_t index = 0; index < source.line_count(); ++index) {
        const auto span = source.line(index);
        const auto line = span.of(source.text());
        if (const auto around = source.token_before(span.begin); around && around->kind == TokenKind::string) {
            continue;
        }
        is_marked |= is_decorator(line, u"function");
        is_marked_as_script |= is_decorator(line, u"script");
        if (!line.starts_with(u"def ") && !line.starts_with(u"async def ") && !line.starts_with(u"class ")) {
            continue;
        }
        const bool is_for_formulas = std::exchange(is_marked, false);
        const bool is_script = std::exchange(is_marked_as_script, false);
        const auto tokens = source.tokens_in(span);
        const auto name = std::ranges::find(tokens, TokenKind::definition, &Token::kind);
        if (line.starts_with(u"class ") || name == tokens.end()) {
            continue;
        }
        if (auto signature = signature_from(source, name->span.end)) {
            found.push_back({.name = std::u16string(name->span.of(source.text())),
                             .signature = std::move(*signature),
                             .is_for_formulas = is_for_formulas,
                             .is_script = is_script,
                             .summary = is_script ? summary_from(source, name->span.end) : u""});
            last_with_name[found.back().name] = found.size() - 1;
        }
    }
    std::vector<Definition> lasting;
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (last_with_name.at(found[index].name) == index) {
            lasting.push_back(std::move(found[index]));
        }
    }
    return lasting;
}

} // namespace pyforcalc::code_text
