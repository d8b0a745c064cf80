#include "formula/xl_reference.hpp"

#include "formula/python_cell.hpp"

#include <algorithm>

namespace pyforcalc::formula {
namespace {

const std::u16string* spelling_among(const std::vector<std::u16string>& names, std::u16string_view name) {
    const auto found = std::ranges::find_if(names, [&](const auto& known) { return is_same_name(known, name); });
    return found == names.end() ? nullptr : &*found;
}

std::u16string quoted_sheet(std::u16string_view name) {
    std::u16string quoted = u"'";
    for (const char16_t unit : name) {
        quoted.append(unit == u'\'' ? 2 : 1, unit);
    }
    return quoted + u'\'';
}

struct SheetPart {
    std::u16string for_calc{}; // with its dot
    std::size_t length = 0;    // as written, with its dot or exclamation mark
};

// Going by the names that exist, since one may hold a space or a dot and still be written without quotes.
SheetPart sheet_at_start(std::u16string_view text, const KnownNames& known) {
    const std::size_t dollar = text.starts_with(u'$') ? 1 : 0;
    SheetPart longest;
    for (const auto& sheet : known.sheets) {
        for (const auto& spelling : {sheet, quoted_sheet(sheet)}) {
            const auto length = dollar + spelling.size() + 1;
            if (length > longest.length && length < text.size() && starts_with_name(text.substr(dollar), spelling) &&
                (text[length - 1] == u'!' || text[length - 1] == u'.')) {
                longest = {.for_calc = u'$' + quoted_sheet(sheet) + u'.', .length = length};
            }
        }
    }
    return longest;
}

bool is_one_token(std::u16string_view text, TokenKind kind) {
    const auto token = Lexer(text).next();
    return token && token->kind == kind && token->text == text && text.find(u'.') == std::u16string_view::npos;
}

std::optional<std::u16string> cells_named(std::u16string address, const SheetPart& sheet, const KnownNames& known) {
    if (const auto colon = address.find(u':'); colon != std::u16string::npos) {
        if (const auto again = sheet_at_start(address.substr(colon + 1), known); again.for_calc == sheet.for_calc) {
            address.erase(colon + 1, again.length);
        }
    }
    if (is_one_token(address, TokenKind::cell) || is_one_token(address, TokenKind::range)) {
        return address;
    }
    // The last row is fixed, or filling down would push it off the sheet.
    const auto to_last_row = address + u"$1048576";
    return is_one_token(to_last_row, TokenKind::range) && !address.ends_with(u':') ? std::optional(to_last_row)
                                                                                   : std::nullopt;
}

} // namespace

std::optional<XlReference> resolve_xl_reference(std::u16string_view text, const KnownNames& known) {
    text = without_spaces(text);
    const auto sheet = sheet_at_start(text, known);
    XlReference reference{.argument = {}, .is_excel_style = sheet.length != 0 && text[sheet.length - 1] == u'!'};
    text.remove_prefix(sheet.length);
    const auto body = text.substr(0, text.find_first_of(u"[#"));
    reference.tail = text.substr(body.size());
    const bool is_spill = reference.tail == whole_spill;
    const auto detail = is_spill ? whole_spill : u"";
    const auto* range = spelling_among(known.ranges, body);
    const auto* expression = spelling_among(known.expressions, body);
    const auto* table = spelling_among(known.tables, body);
    if (table != nullptr && !is_spill && (!reference.tail.empty() || (range == nullptr && expression == nullptr))) {
        reference.argument = place_argument(*table, whole_table);
        return reference.tail.empty() || reference.tail.ends_with(u']') ? std::optional(reference) : std::nullopt;
    }
    if (!is_spill && !reference.tail.empty()) {
        return std::nullopt;
    }
    if (const auto cells = cells_named(std::u16string(body), sheet, known)) {
        if (is_spill && !is_one_token(*cells, TokenKind::cell)) {
            return std::nullopt;
        }
        reference.argument = place_argument(sheet.for_calc + *cells, detail);
    } else if (range != nullptr) {
        reference.argument = place_argument(sheet.for_calc + *range, detail);
    } else if (expression != nullptr) {
        const auto name = sheet.for_calc + *expression;
        reference.argument = u"IF(ISREF(" + name + u");" + place_argument(name, detail) + u';' + name + u')';
    } else {
        return std::nullopt;
    }
    return reference;
}

bool is_plain_reference(std::u16string_view argument, const KnownNames& known) {
    const auto first = Lexer(argument).next();
    argument.remove_prefix(first && first->kind == TokenKind::sheet ? first->text.size() : 0);
    const auto name = argument.substr(0, argument.ends_with(u']') ? argument.find(u'[') : argument.size());
    return is_one_token(argument, TokenKind::cell) || is_one_token(argument, TokenKind::range) ||
           spelling_among(known.ranges, argument) != nullptr ||
           (spelling_among(known.tables, name) != nullptr && tokens_of(argument).size() <= 2);
}

} // namespace pyforcalc::formula
