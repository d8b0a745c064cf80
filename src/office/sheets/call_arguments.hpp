#pragma once

// The cells that a call's arguments name, read from its formula without computing it.

#include "formula/argument_text.hpp"
#include "office/document.hpp"

#include <com/sun/star/sheet/XFormulaParser.hpp>

namespace pyforcalc::calc {

struct CellReference {
    Block block;
    bool is_range = false; // Calc passes A1:A1 otherwise than A1
};

// Keep one for many arguments: Calc takes longer to make its parser than to use it.
class ArgumentReader {
public:
    explicit ArgumentReader(const Document& document) : document_(document) {}

    // Nothing unless the argument is just an address, or a name for a fixed one.
    std::optional<CellReference> reference_in(std::int32_t sheet, std::u16string_view argument);
    // As Calc would pass the cells, which hold no error.
    [[nodiscard]] Any value_of(const CellReference& cells) const;

private:
    const Document& document_;
    Reference<css::sheet::XFormulaParser> parser_;
};

std::optional<Position> first_error_in(const Document& document, const Block& block);

// The formula with PY.RANGE around each plain data argument that holds an error.
Formula with_errors_typed(const Document& document, Formula formula);

} // namespace pyforcalc::calc
