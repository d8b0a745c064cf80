#include "ui/editor/references.hpp"

#include "codec/ascii.hpp"
#include "codec/cell_name.hpp"
#include "codec/utf.hpp"
#include "edit/formula_parser.hpp"
#include "formula/formula_text.hpp"
#include "office/cell_ranges.hpp"
#include "office/references.hpp"

#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>

namespace pyforcalc::ui::editor {
namespace {

// Renaming the sheet doesn't change it.
OUString lasting_name_of_sheet(const Reference<css::table::XCellRange>& range) {
    const auto sheet = as<css::sheet::XSheetCellRange>(range)->getSpreadsheet();
    return as<css::beans::XPropertySet>(sheet)->getPropertyValue("CodeName").get<OUString>();
}

std::optional<css::sheet::ComplexReference> lone_reference(const calc::Document& document, std::u16string_view text,
                                                           const calc::Position& formula) {
    Sequence<css::sheet::FormulaToken> tokens;
    try {
        tokens = calc::FormulaParser(document, calc::Reach::workbook).parse(text, formula).tokens;
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
    return tokens.getLength() == 1 ? calc::ends_of(items(tokens)[0]) : std::nullopt;
}

std::optional<calc::Block> block_of(const css::sheet::ComplexReference& reference, const calc::Position& formula) {
    const auto first = calc::target_of(reference.Reference1, formula);
    const auto last = calc::target_of(reference.Reference2, formula);
    if (((reference.Reference1.Flags | reference.Reference2.Flags) & calc::any_part_deleted) != 0 ||
        first.sheet != last.sheet || last.row < first.row || last.column < first.column) {
        return std::nullopt;
    }
    return calc::Block{.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1};
}

// One end of an address, such as Data!$B2 or B, for another cell.
std::u16string end_moved_to(std::u16string_view end, const calc::Position& cell) {
    const auto start = end.find_last_of(u"!.") + 1;
    std::u16string moved(end.substr(0, start));
    for (auto index = start; index < end.size(); ++index) {
        const char16_t before = index > start ? end[index - 1] : u' ';
        if (codec::is_ascii_letter(end[index])) {
            moved += codec::is_ascii_letter(before) ? u"" : codec::utf16_of(codec::column_letters(cell.column));
        } else if (codec::is_ascii_digit(end[index])) {
            moved += codec::is_ascii_digit(before) ? u"" : codec::utf16_of(std::to_string(cell.row + 1));
        } else {
            moved += end[index];
        }
    }
    return moved;
}

} // namespace

LiveBlock::LiveBlock(const calc::Document& document, const calc::Block& block)
    : range_(document.range(block)), sheet_(lasting_name_of_sheet(range_)) {}

// A range whose rows or columns were deleted throws. One whose sheet was deleted passes to the next sheet.
std::optional<calc::Block> LiveBlock::now() const {
    bool is_there = false;
    std::ignore = error_of(
        [&] { is_there = !calc::absolute_name_of(range_).isEmpty() && lasting_name_of_sheet(range_) == sheet_; });
    if (!is_there) {
        return std::nullopt;
    }
    return calc::block_of_cells(range_);
}

std::optional<calc::Position> LiveBlock::first() const {
    const auto block = now();
    return block ? std::optional(block->first) : std::nullopt;
}

// No sheet's name holds a colon.
std::u16string address_moved_to(std::u16string_view address, const calc::Block& block) {
    const auto colon = address.find(u':');
    return end_moved_to(address.substr(0, colon), block.first) +
           (colon == std::u16string_view::npos ? u"" : u':' + end_moved_to(address.substr(colon + 1), block.last()));
}

std::optional<calc::Block> block_meant_by(const calc::Document& document, std::u16string_view argument,
                                          const calc::Position& formula) {
    argument = calc::without_spaces(argument);
    const auto name = calc::find_named_range(document, formula.sheet, from_utf16(argument));
    const auto reference = lone_reference(document, name.is() ? view_of(name->getContent()) : argument, formula);
    if (!reference || (name.is() && ((reference->Reference1.Flags | reference->Reference2.Flags) &
                                     calc::row_or_column_relative) != 0)) {
        return std::nullopt;
    }
    return block_of(*reference, formula);
}

std::u16string reference_to(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    const std::u16string name(view_of(calc::absolute_name_of(document.range(block))));
    const auto cells_start = name.rfind(u'.') + 1;
    auto cells = name.substr(cells_start);
    std::erase(cells, u'$');
    return block.first.sheet == formula.sheet ? cells : name.substr(0, cells_start) + cells;
}

} // namespace pyforcalc::ui::editor
