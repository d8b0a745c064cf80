#include "office/unknown_functions.hpp"

#include "formula/lexer.hpp"
#include "office/strings.hpp"

#include <com/sun/star/sheet/FormulaLanguage.hpp>
#include <com/sun/star/sheet/FormulaMapGroup.hpp>
#include <com/sun/star/sheet/FormulaMapGroupSpecialOffset.hpp>
#include <com/sun/star/sheet/XFormulaOpCodeMapper.hpp>
#include <com/sun/star/sheet/XFormulaTokens.hpp>

#include <algorithm>

namespace pyforcalc::calc {

bool UnknownFunctions::include(std::u16string_view name, const Reference<XInterface>& holder) const {
    namespace special = css::sheet::FormulaMapGroupSpecialOffset;
    const auto tokens = as<css::sheet::XFormulaTokens>(holder)->getTokens();
    return std::ranges::any_of(items(tokens), [&](const css::sheet::FormulaToken& token) {
        // Newer offices have a kind of token just for a name with Excel's _xludf., so list the other kinds.
        const auto is = [&](sal_Int32 kind) { return token.OpCode == code_of(kind); };
        OUString text;
        return !is(special::PUSH) && !is(special::MACRO) && !is(special::EXTERNAL) && (token.Data >>= text) &&
               is_same_name(view_of(text), name);
    });
}

sal_Int32 UnknownFunctions::code_of(sal_Int32 special_offset) const {
    if (!special_codes_.hasElements()) {
        special_codes_ =
            document_.create<css::sheet::XFormulaOpCodeMapper>("com.sun.star.sheet.FormulaOpCodeMapper")
                ->getAvailableMappings(css::sheet::FormulaLanguage::ODFF, css::sheet::FormulaMapGroup::SPECIAL);
    }
    return items(special_codes_)[special_offset].Token.OpCode;
}

} // namespace pyforcalc::calc
