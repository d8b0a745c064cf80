#pragma once

// The references among a formula's tokens, and the names that stand for them.

#include "office/document.hpp"

#include <com/sun/star/sheet/ComplexReference.hpp>
#include <com/sun/star/sheet/FormulaToken.hpp>
#include <com/sun/star/sheet/ReferenceFlags.hpp>
#include <com/sun/star/sheet/XNamedRange.hpp>

namespace pyforcalc::calc {

// Of a reference's Flags.
inline constexpr sal_Int32 any_part_deleted = css::sheet::ReferenceFlags::SHEET_DELETED |
                                              css::sheet::ReferenceFlags::ROW_DELETED |
                                              css::sheet::ReferenceFlags::COLUMN_DELETED;
inline constexpr sal_Int32 row_or_column_relative =
    css::sheet::ReferenceFlags::ROW_RELATIVE | css::sheet::ReferenceFlags::COLUMN_RELATIVE;

// Nothing unless the token is a reference. A single cell is both of its ends.
std::optional<css::sheet::ComplexReference> ends_of(const css::sheet::FormulaToken& token);
// The cell that an end means in a formula at `from`.
Position target_of(const css::sheet::SingleReference& end, const Position& from);

// Null if there is none. A sheet's own names hide the workbook's.
Reference<css::sheet::XNamedRange> find_named_range(const Document& document, std::int32_t sheet, const OUString& name);

// The cells that the formula at `position` refers to, also through names. Calc's own queryPrecedents puts them all on
// one sheet.
std::vector<Block> inputs_of(const Document& document, const Position& position);

} // namespace pyforcalc::calc
