#include "ui/editor/xl_text.hpp"

#include "codec/cell_name.hpp"
#include "codec/utf.hpp"
#include "formula/formula_display.hpp"
#include "formula/python_cell.hpp"
#include "formula/xl_reference.hpp"
#include "office/typed_range.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/awt/FontWeight.hpp>

#include <set>

namespace pyforcalc::ui::editor {
namespace {

bool is_ascii_letter(char16_t unit) {
    return (unit >= u'a' && unit <= u'z') || (unit >= u'A' && unit <= u'Z');
}

bool is_ascii_digit(char16_t unit) {
    return unit >= u'0' && unit <= u'9';
}

// Distinct texts above a column of something else, or in bold, or above several columns.
bool starts_with_labels(const calc::Document& document, const calc::Block& selection) {
    constexpr std::int32_t most_columns = 200;
    const auto block = calc::used_part(document, selection);
    std::set<OUString> labels;
    for (auto cell = block.first; block.contains(cell) && cell.column - block.first.column < most_columns;
         ++cell.column) {
        if (OUString label; !(document.value_at(cell) >>= label) || !labels.insert(label).second) {
            return false;
        }
    }
    const bool has_only_the_corner_blank =
        !labels.contains(OUString()) || (block.columns > 1 && document.value_at(block.first) == Any(OUString()));
    if (block.rows < 2 || !has_only_the_corner_blank) {
        return false;
    }
    auto below = block.first;
    ++below.row;
    const auto weight = as<css::beans::XPropertySet>(document.cell(block.first))->getPropertyValue("CharWeight");
    return block.columns > 1 || document.value_at(below).has<double>() ||
           weight.get<float>() > css::awt::FontWeight::NORMAL;
}

// One end of an address, such as Data!$B2 or B, for another cell.
std::u16string end_moved_to(std::u16string_view end, const calc::Position& cell) {
    const auto start = end.find_last_of(u"!.") + 1;
    std::u16string moved(end.substr(0, start));
    for (auto index = start; index < end.size(); ++index) {
        const char16_t before = index > start ? end[index - 1] : u' ';
        if (is_ascii_letter(end[index])) {
            moved += is_ascii_letter(before) ? u"" : codec::utf16_of(codec::column_letters(cell.column));
        } else if (is_ascii_digit(end[index])) {
            moved += is_ascii_digit(before) ? u"" : codec::utf16_of(std::to_string(cell.row + 1));
        } else {
            moved += end[index];
        }
    }
    return moved;
}

// In the same style. No sheet's name holds a colon.
std::u16string address_moved_to(std::u16string_view address, const calc::Block& block) {
    const auto colon = address.find(u':');
    return end_moved_to(address.substr(0, colon), block.first) +
           (colon == std::u16string_view::npos ? u"" : u':' + end_moved_to(address.substr(colon + 1), block.last()));
}

// What stands between the quotes in each xl("..."). Only Python can tell which of them are calls, but one in a comment
// may as well follow its cells.
std::vector<std::u16string_view> xl_strings_in(std::u16string_view code) {
    constexpr auto none = std::u16string_view::npos;
    constexpr std::u16string_view call = u"xl(";
    std::vector<std::u16string_view> strings;
    for (auto at = code.find(call); at != none; at = code.find(call, at + 1)) {
        const char16_t before = at > 0 ? code[at - 1] : u' ';
        const auto open = code.find_first_not_of(u" \t\n", at + call.size());
        if (is_ascii_letter(before) || is_ascii_digit(before) || before == u'_' || open == none ||
            (code[open] != u'"' && code[open] != u'\'')) {
            continue;
        }
        auto close = open + 1;
        while (close < code.size() && code[close] != code[open]) {
            close += code[close] == u'\\' ? 2 : 1;
        }
        if (close < code.size()) {
            strings.push_back(code.substr(open + 1, close - open - 1));
            at = close;
        }
    }
    return strings;
}

} // namespace

std::u16string xl_call_for(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    const auto sheet = document.whole_sheet(block.first.sheet);
    const auto spill = document.formula_at(block.first);
    const bool is_spill = spill && spill->block == block && block.first != block.last() && calc::is_spill(*spill);
    const auto* style = is_spill                         ? u"A1#"
                        : block.first == block.last()    ? u"A1"
                        : block.rows == sheet.rows       ? u"A:A"
                        : block.columns == sheet.columns ? u"1:1"
                                                         : u"A1:A1";
    std::u16string call = u"xl(\"";
    const auto name = codec::utf16_of(document.name_of({.first = block.first}));
    for (const char16_t unit : name.substr(0, block.first.sheet == formula.sheet ? 0 : name.rfind(u'.') + 1)) {
        call.append(unit == u'"' || unit == u'\\' ? 1 : 0, u'\\') += unit;
    }
    return call + address_moved_to(style, block) +
           (starts_with_labels(document, block) ? u"\", headers=True)" : u"\")");
}

void XlAddresses::watch(const calc::Workbook& workbook, std::int32_t sheet,
                        std::initializer_list<std::u16string_view> codes) {
    watched_.clear();
    // Names follow their cells by themselves.
    const calc::KnownNames known{.sheets = workbook.sheets().sheet_names()};
    for (const auto code : codes) {
        for (const auto written : xl_strings_in(code)) {
            std::u16string value(written);
            std::erase(value, u'\\');
            const auto reference = calc::resolve_xl_reference(value, known);
            if (const auto block = reference ? workbook.sheets().block_in(sheet, calc::address_in(reference->argument))
                                             : std::nullopt) {
                watched_.emplace(written, Watched{.was = *block, .cells = {workbook.document(), *block}});
            }
        }
    }
}

std::u16string XlAddresses::updated(std::u16string_view code) const {
    std::u16string text;
    std::size_t done = 0;
    for (const auto written : xl_strings_in(code)) {
        const auto found = watched_.find(written);
        const auto now = found != watched_.end() ? found->second.cells.now() : std::nullopt;
        if (found != watched_.end() && now != found->second.was) {
            const auto start = static_cast<std::size_t>(written.data() - code.data());
            text.append(code.substr(done, start - done)) += now ? address_moved_to(written, *now) : u"#REF!";
            done = start + written.size();
        }
    }
    return text.append(code.substr(done));
}

} // namespace pyforcalc::ui::editor
