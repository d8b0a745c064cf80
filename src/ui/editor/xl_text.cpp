#include "ui/editor/xl_text.hpp"

#include "code_file/xl_addresses.hpp"
#include "codec/utf.hpp"
#include "formula/formula_display.hpp"
#include "formula/python_cell.hpp"
#include "formula/xl_reference.hpp"
#include "office/typed_range.hpp"
#include "workbook/workbook.hpp"

#include <com/sun/star/awt/FontWeight.hpp>
#include <com/sun/star/sheet/CellFlags.hpp>
#include <com/sun/star/sheet/XCellRangesQuery.hpp>

#include <set>

namespace pyforcalc::ui::editor {
namespace {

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

// Whether the columns may be read to their end: they hold nothing below, and the formula can't spill into them there.
bool ends_with_its_data(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    const auto has_contents = [&](const calc::Block& part) {
        namespace flags = css::sheet::CellFlags;
        const auto cells = as<css::sheet::XCellRangesQuery>(document.range(part));
        return cells->queryContentCells(flags::VALUE | flags::DATETIME | flags::STRING | flags::FORMULA)->getCount() >
               0;
    };
    auto below = block;
    below.first.row += block.rows;
    below.rows = document.whole_sheet(block.first.sheet).rows - below.first.row;
    const bool may_reach_formula =
        formula.sheet == block.first.sheet && formula.row >= below.first.row && formula.column <= block.last().column;
    return below.rows == 0 || (block.rows > 1 && !may_reach_formula && has_contents(block) && !has_contents(below));
}

const char16_t* address_style(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    const auto sheet = document.whole_sheet(block.first.sheet);
    if (block.first == block.last()) {
        return u"A1";
    }
    if (const auto spill = document.formula_at(block.first); spill && spill->block == block && calc::is_spill(*spill)) {
        return u"A1#";
    }
    if (block.columns == sheet.columns && block.rows < sheet.rows) {
        return u"1:1";
    }
    if (!ends_with_its_data(document, block, formula)) {
        return u"A1:A1";
    }
    return block.first.row == 0 ? u"A:A" : u"A1:A";
}

} // namespace

std::u16string xl_call_for(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    std::u16string call = u"xl(\"";
    const auto name = codec::utf16_of(document.name_of({.first = block.first}));
    for (const char16_t unit : name.substr(0, block.first.sheet == formula.sheet ? 0 : name.rfind(u'.') + 1)) {
        call.append(unit == u'"' || unit == u'\\' ? 1 : 0, u'\\') += unit;
    }
    return call + address_moved_to(address_style(document, block, formula), block) +
           (starts_with_labels(document, block) ? u"\", headers=True)" : u"\")");
}

void XlAddresses::watch(const calc::Workbook& workbook, std::int32_t sheet,
                        std::initializer_list<std::u16string_view> codes) {
    watched_.clear();
    // Names follow their cells by themselves.
    const calc::KnownNames known{.sheets = workbook.sheets().sheet_names()};
    for (const auto code : codes) {
        for (const auto written : code_file::xl_strings_in(code)) {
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
    for (const auto written : code_file::xl_strings_in(code)) {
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
