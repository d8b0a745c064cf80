#include "office/references.hpp"

#include "formula/formula_text.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/XFormulaTokens.hpp>
#include <com/sun/star/sheet/XNamedRanges.hpp>

#include <algorithm>
#include <set>

namespace pyforcalc::calc {

std::optional<css::sheet::ComplexReference> ends_of(const css::sheet::FormulaToken& token) {
    if (css::sheet::SingleReference cell; token.Data >>= cell) {
        return css::sheet::ComplexReference(cell, cell);
    }
    css::sheet::ComplexReference range;
    return (token.Data >>= range) ? std::optional(range) : std::nullopt;
}

Position target_of(const css::sheet::SingleReference& end, const Position& from) {
    namespace flags = css::sheet::ReferenceFlags;
    return {.sheet = (end.Flags & flags::SHEET_RELATIVE) != 0 ? from.sheet + end.RelativeSheet : end.Sheet,
            .row = (end.Flags & flags::ROW_RELATIVE) != 0 ? from.row + end.RelativeRow : end.Row,
            .column = (end.Flags & flags::COLUMN_RELATIVE) != 0 ? from.column + end.RelativeColumn : end.Column};
}

Reference<css::sheet::XNamedRange> find_named_range(const Document& document, std::int32_t sheet,
                                                    const OUString& name) {
    for (const auto& owner : {as<css::beans::XPropertySet>(document.sheet(sheet)), document.model()}) {
        const auto names = as<css::sheet::XNamedRanges>(owner->getPropertyValue("NamedRanges"));
        if (names->hasByName(name) != 0) {
            return as<css::sheet::XNamedRange>(names->getByName(name));
        }
    }
    return {};
}

std::vector<Block> inputs_of(const Document& document, const Position& position) {
    std::vector<Block> inputs;
    std::set<std::u16string> seen;
    const auto cell = document.cell(position);
    std::vector<std::pair<Reference<XInterface>, OUString>> formulas{{cell, cell->getFormula()}};
    while (!formulas.empty()) {
        const auto [holder, text] = std::move(formulas.back());
        formulas.pop_back();
        const auto tokens = as<css::sheet::XFormulaTokens>(holder)->getTokens();
        for (const auto& token : items(tokens)) {
            const auto ends = ends_of(token);
            if (!ends || ((ends->Reference1.Flags | ends->Reference2.Flags) & any_part_deleted) != 0) {
                continue;
            }
            const auto one = target_of(ends->Reference1, position);
            const auto other = target_of(ends->Reference2, position);
            const auto [top, bottom] = std::minmax(one.row, other.row);
            const auto [left, right] = std::minmax(one.column, other.column);
            for (auto sheet = std::max(one.sheet, 0); sheet <= std::min(other.sheet, document.sheet_count() - 1);
                 ++sheet) {
                inputs.push_back({.first = {sheet, top, left}, .rows = bottom - top + 1, .columns = right - left + 1});
            }
        }
        for (const auto& name : FormulaText::parse(view_of(text)).names) {
            const auto named =
                seen.insert(name).second ? find_named_range(document, position.sheet, from_utf16(name)) : nullptr;
            if (named.is()) {
                formulas.emplace_back(named, named->getContent());
            }
        }
    }
    return inputs;
}

} // namespace pyforcalc::calc
