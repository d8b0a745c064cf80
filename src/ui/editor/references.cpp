#include "ui/editor/references.hpp"

#include "calc/entry/formula_parser.hpp"
#include "ui/editor/call_text.hpp"

#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/ReferenceFlags.hpp>
#include <com/sun/star/sheet/XCellRangeAddressable.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>
#include <com/sun/star/sheet/XNamedRanges.hpp>
#include <com/sun/star/sheet/XSheetCellRange.hpp>

namespace pyforcalc::ui::editor {
namespace {

namespace reference_flags = css::sheet::ReferenceFlags;

OUString absolute_name_of(const Reference<css::table::XCellRange>& range) {
    return as<css::beans::XPropertySet>(range)->getPropertyValue("AbsoluteName").get<OUString>();
}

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
    css::sheet::ComplexReference reference;
    if (tokens.getLength() == 1 && (items(tokens)[0].Data >>= reference.Reference1)) {
        reference.Reference2 = reference.Reference1;
    } else if (tokens.getLength() != 1 || !(items(tokens)[0].Data >>= reference)) {
        return std::nullopt;
    }
    return reference;
}

std::optional<calc::Block> block_of(const css::sheet::ComplexReference& reference, const calc::Position& formula) {
    const auto place = [&](const css::sheet::SingleReference& end) {
        const auto has = [&](sal_Int32 flag) { return (end.Flags & flag) != 0; };
        return calc::Position{
            .sheet = has(reference_flags::SHEET_RELATIVE) ? formula.sheet + end.RelativeSheet : end.Sheet,
            .row = has(reference_flags::ROW_RELATIVE) ? formula.row + end.RelativeRow : end.Row,
            .column = has(reference_flags::COLUMN_RELATIVE) ? formula.column + end.RelativeColumn : end.Column};
    };
    const auto first = place(reference.Reference1);
    const auto last = place(reference.Reference2);
    constexpr auto deleted =
        reference_flags::SHEET_DELETED | reference_flags::ROW_DELETED | reference_flags::COLUMN_DELETED;
    if (((reference.Reference1.Flags | reference.Reference2.Flags) & deleted) != 0 || first.sheet != last.sheet ||
        last.row < first.row || last.column < first.column) {
        return std::nullopt;
    }
    return calc::Block{.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1};
}

// A sheet's own name hides the workbook's.
std::optional<OUString> meaning_of_name(const calc::Document& document, const OUString& name, std::int32_t sheet) {
    for (const auto& owner : {as<css::beans::XPropertySet>(document.sheet(sheet)), document.model()}) {
        if (const auto names = as<css::sheet::XNamedRanges>(owner->getPropertyValue("NamedRanges"));
            names->hasByName(name) != 0) {
            return as<css::sheet::XNamedRange>(names->getByName(name))->getContent();
        }
    }
    return std::nullopt;
}

} // namespace

LiveBlock::LiveBlock(const calc::Document& document, const calc::Block& block)
    : range_(document.range(block)), sheet_(lasting_name_of_sheet(range_)) {}

// A range whose rows or columns were deleted throws. One whose sheet was deleted passes to the next sheet.
std::optional<calc::Block> LiveBlock::now() const {
    bool is_there = false;
    std::ignore =
        error_of([&] { is_there = !absolute_name_of(range_).isEmpty() && lasting_name_of_sheet(range_) == sheet_; });
    if (!is_there) {
        return std::nullopt;
    }
    return calc::Block::of(as<css::sheet::XCellRangeAddressable>(range_)->getRangeAddress());
}

std::optional<calc::Block> block_meant_by(const calc::Document& document, std::u16string_view argument,
                                          const calc::Position& formula) {
    argument = without_spaces(argument);
    const auto meaning = meaning_of_name(document, from_utf16(argument), formula.sheet);
    const auto reference = lone_reference(document, meaning ? view_of(*meaning) : argument, formula);
    constexpr auto relative = reference_flags::ROW_RELATIVE | reference_flags::COLUMN_RELATIVE;
    if (!reference || (meaning && ((reference->Reference1.Flags | reference->Reference2.Flags) & relative) != 0)) {
        return std::nullopt;
    }
    return block_of(*reference, formula);
}

std::u16string reference_to(const calc::Document& document, const calc::Block& block, const calc::Position& formula) {
    const std::u16string name(view_of(absolute_name_of(document.range(block))));
    const auto cells_start = name.rfind(u'.') + 1;
    auto cells = name.substr(cells_start);
    std::erase(cells, u'$');
    return block.first.sheet == formula.sheet ? cells : name.substr(0, cells_start) + cells;
}

} // namespace pyforcalc::ui::editor
