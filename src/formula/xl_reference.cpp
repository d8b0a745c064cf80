#include "formula/xl_reference.hpp"

#include "formula/argument_text.hpp"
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
    std::u16string name{};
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
                longest = {.name = sheet, .for_calc = u'$' + quoted_sheet(sheet) + u'.', .length = length};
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

// A sheet's own name hides the workbook's.
const KnownNames::Name* find_name(const KnownNames& known, std::u16string_view name, const SheetPart& sheet) {
    const KnownNames::Name* found = nullptr;
    for (const auto& each : known.names) {
        const bool is_local = each.sheet == (sheet.name.empty() ? known.own_sheet : sheet.name);
        if (is_same_name(each.name, name) && (is_local || (each.sheet.empty() && found == nullptr))) {
            found = &each;
        }
    }
    return found;
}

std::u16string_view detail_for(bool is_range) {
    return is_range ? always_a_range : u"";
}

// A reference to cells as Calc writes one: B2, $Data.A1:B9, or $Data.A1:$Data.B9.
bool is_address(std::u16string_view text) {
    const auto first = Lexer(text).next();
    const auto sheet = first && first->kind == TokenKind::sheet ? first->text : u"";
    std::u16string cells(text.substr(sheet.size()));
    if (const auto again = cells.find(u':' + std::u16string(sheet)); again != std::u16string::npos) {
        cells.erase(again + 1, sheet.size());
    }
    return is_one_token(cells, TokenKind::cell) || is_one_token(cells, TokenKind::range);
}

bool is_table_part(std::u16string_view text, const KnownNames& known) {
    const auto name = text.substr(0, text.ends_with(u']') ? text.find(u'[') : text.size());
    return spelling_among(known.tables, name) != nullptr && tokens_of(text).size() <= 2;
}

// What is inside, if the text ends with the bracket that closes the one at `open`.
std::optional<std::u16string_view> inside_last_brackets(std::u16string_view text, std::size_t open) {
    const auto inside = text.substr(open + 1);
    auto end = argument_length(inside);
    while (end < inside.size() && inside[end] == u';') {
        end += 1 + argument_length(inside.substr(end + 1));
    }
    return end + 1 == inside.size() ? std::optional(inside.substr(0, end)) : std::nullopt;
}

// One call of a function that gives cells, such as INDEX(A:A;3), or a range that ends with one.
bool picks_cells(std::u16string_view text, const KnownNames& known) {
    const auto tokens = tokens_of(text);
    const auto function = std::ranges::find(tokens, TokenKind::function, &Token::kind);
    const auto inside =
        function != tokens.end() ? inside_last_brackets(text, text.find(u'(', function->end())) : std::nullopt;
    if (!inside || calls_python(text) || std::ranges::count(tokens, TokenKind::file, &Token::kind) != 0) {
        return false;
    }
    const auto before = text.substr(0, function->begin);
    const auto cells = without_spaces(inside->substr(0, argument_length(*inside)));
    const auto* name = find_name(known, cells, {});
    const bool indexes_cells = is_address(cells) || is_table_part(cells, known) || (name != nullptr && name->is_range);
    return (before.empty() || (before.ends_with(u':') && is_address(before.substr(0, before.size() - 1)))) &&
           (function->text == u"OFFSET" || function->text == u"INDIRECT" ||
            (function->text == u"INDEX" && indexes_cells));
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
    const auto detail = [&](bool is_range) { return is_spill ? whole_spill : detail_for(is_range); };
    const auto* name = find_name(known, body, sheet);
    const auto* table = spelling_among(known.tables, body);
    if (table != nullptr && !is_spill && (!reference.tail.empty() || name == nullptr)) {
        reference.argument = place_argument(*table, whole_table(*table));
        return reference.tail.empty() || reference.tail.ends_with(u']') ? std::optional(reference) : std::nullopt;
    }
    if (!is_spill && !reference.tail.empty()) {
        return std::nullopt;
    }
    if (const auto cells = cells_named(std::u16string(body), sheet, known)) {
        if (is_spill && !is_one_token(*cells, TokenKind::cell)) {
            return std::nullopt;
        }
        reference.argument = place_argument(sheet.for_calc + *cells, detail(!is_one_token(*cells, TokenKind::cell)));
    } else if (name != nullptr) {
        reference.argument =
            place_or_value((name->sheet.empty() ? u"" : sheet.for_calc) + name->name, detail(name->is_range));
    } else {
        return std::nullopt;
    }
    return reference;
}

std::optional<std::u16string> as_place(std::u16string_view argument, const KnownNames& known) {
    auto text = argument;
    while (const auto inside = text.starts_with(u'(') ? inside_last_brackets(text, 0) : std::nullopt) {
        text = without_spaces(*inside);
    }
    if (is_address(text) || picks_cells(text, known)) {
        const auto outside_brackets = text.substr(0, is_address(text) ? text.size() : text.find(u'('));
        return place_argument(argument, detail_for(outside_brackets.find(u':') != std::u16string_view::npos));
    }
    const auto sheet = sheet_at_start(text, known);
    if (const auto* name = find_name(known, text.substr(sheet.length), sheet)) {
        return place_or_value(argument, detail_for(name->is_range));
    }
    return is_table_part(text, known) ? std::optional(place_argument(argument)) : std::nullopt;
}

} // namespace pyforcalc::formula
