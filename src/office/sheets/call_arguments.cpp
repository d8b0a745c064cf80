#include "office/sheets/call_arguments.hpp"

#include "office/cell_ranges.hpp"
#include "office/references.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/FormulaToken.hpp>
#include <com/sun/star/sheet/ReferenceFlags.hpp>
#include <com/sun/star/sheet/XCellRangeData.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>

#include <algorithm>
#include <map>

namespace pyforcalc::calc {

std::optional<CellReference> ArgumentReader::reference_in(std::int32_t sheet, std::u16string_view argument) {
    if (argument.empty() || argument.starts_with(u'"') || argument.ends_with(u')')) {
        return std::nullopt;
    }
    if (!parser_.is()) {
        parser_ = document_.create<css::sheet::XFormulaParser>("com.sun.star.sheet.FormulaParser");
        as<css::beans::XPropertySet>(parser_)->setPropertyValue("CompileEnglish", Any(true));
        as<css::beans::XPropertySet>(parser_)->setPropertyValue("FormulaConvention", Any(sal_Int16{0}));
    }
    const auto name = find_named_range(document_, sheet, from_utf16(argument));
    const auto tokens = name.is() ? as<css::sheet::XFormulaTokens>(name)->getTokens()
                                  : parser_->parseFormula(from_utf16(argument), {static_cast<sal_Int16>(sheet), 0, 0});
    const auto ends = tokens.getLength() == 1 ? ends_of(tokens[0]) : std::nullopt;
    if (!ends) {
        return std::nullopt;
    }
    namespace flags = css::sheet::ReferenceFlags;
    const auto& start = ends->Reference1;
    const auto& end = ends->Reference2;
    const bool is_fixed =
        ((start.Flags | end.Flags) & row_or_column_relative) == 0 && (start.Flags & flags::SHEET_RELATIVE) == 0;
    const bool is_range = tokens[0].Data.has<css::sheet::ComplexReference>();
    // Relative parts count from A1 of the sheet.
    const auto first = target_of(start, {.sheet = sheet});
    const auto last = is_range ? target_of(end, {.sheet = first.sheet}) : first;
    if (((start.Flags | end.Flags) & any_part_deleted) != 0 || (name.is() && !is_fixed) || last.row < first.row ||
        last.column < first.column || ((end.Flags & flags::SHEET_3D) != 0 && last.sheet != first.sheet)) {
        return std::nullopt;
    }
    return CellReference{
        .block = {.first = first, .rows = last.row - first.row + 1, .columns = last.column - first.column + 1},
        .is_range = is_range};
}

Any ArgumentReader::value_of(const CellReference& cells) const {
    if (cells.is_range) {
        return Any(as<css::sheet::XCellRangeData>(document_.range(cells.block))->getDataArray());
    }
    const bool is_blank = document_.cell(cells.block.first)->getType() == css::table::CellContentType_EMPTY;
    return is_blank ? Any(0.0) : document_.value_at(cells.block.first);
}

std::optional<Position> first_error_in(const Document& document, const Block& block) {
    // Asked about columns past the last one in use, Calc answers with cells of that last one.
    const auto used = block.overlap(document.used_block(block.first.sheet));
    const auto areas = used ? error_areas(document.range(*used)) : std::vector<Block>();
    return areas.empty() ? std::nullopt : std::optional(std::ranges::min(areas, {}, &Block::first).first);
}

Formula with_errors_typed(const Document& document, Formula formula) {
    const std::u16string_view text = formula.text;
    ArgumentReader reader(document);
    std::map<std::size_t, std::size_t, std::greater<>> lengths; // by where each starts, last first
    for (const auto& call : FormulaText::parse(text).calls) {
        for (const auto arguments = arguments_of(text, call); const auto argument : std::span(arguments).subspan(1)) {
            const auto reference = reader.reference_in(formula.block.first.sheet, argument);
            if (call.takes_data() && reference && first_error_in(document, reference->block)) {
                lengths[static_cast<std::size_t>(argument.data() - text.data())] = argument.size();
            }
        }
    }
    std::u16string typed(text);
    for (const auto& [start, length] : lengths) {
        typed.replace(start, length, with_typing(text.substr(start, length), true));
    }
    formula.text = typed;
    return formula;
}

} // namespace pyforcalc::calc
