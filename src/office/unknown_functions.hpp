#pragma once

#include "office/document.hpp"

#include <com/sun/star/sheet/FormulaOpCodeMapEntry.hpp>

namespace pyforcalc::calc {

// Tells from a formula's tokens which of its functions Calc doesn't know. One that it knows may be a macro's, or
// another extension's.
class UnknownFunctions {
public:
    explicit UnknownFunctions(Document document) : document_(std::move(document)) {}

    // The holder is a cell or a named expression.
    [[nodiscard]] bool include(std::u16string_view name, const Reference<XInterface>& holder) const;

private:
    [[nodiscard]] sal_Int32 code_of(sal_Int32 special_offset) const;

    Document document_;
    mutable Sequence<css::sheet::FormulaOpCodeMapEntry> special_codes_;
};

} // namespace pyforcalc::calc
