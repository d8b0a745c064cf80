#include "office/references.hpp"

#include <com/sun/star/sheet/XNamedRanges.hpp>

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

} // namespace pyforcalc::calc
