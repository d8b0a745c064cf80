#include "office/background/code_uses.hpp"

#include "office/settle/python_cell.hpp"
#include "office/strings.hpp"

namespace pyforcalc::calc {
namespace {

CodeUses::Volatility volatility_in(const PythonCell& cell) {
    if (cell.is_volatile_by_itself()) {
        return CodeUses::Volatility::alone;
    }
    const auto text = from_utf16(cell.formula.text);
    const bool names_one =
        text.indexOf("NOW()") >= 0 || text.indexOf("RAND()") >= 0 || text.indexOf("RANDBETWEEN(") >= 0;
    return names_one && cell.text.is_one_call && cell.codes.size() == 1 ? CodeUses::Volatility::with_cells
                                                                        : CodeUses::Volatility::none;
}

} // namespace

CodeUses::CodeUses(const Document& document) {
    for (auto& formula : document.python_formulas()) {
        const auto cell = PythonCell::of(document, std::move(formula));
        for (const auto& code : cell.codes) {
            if (cell.codes.size() > 1) {
                in_company_.insert(code);
            }
            if (const auto [use, is_first] = volatility_.emplace(code, volatility_in(cell)); !is_first) {
                use->second = Volatility::none;
            }
        }
    }
}

bool CodeUses::has_company(kernel::CodeId code) const {
    return in_company_.contains(code) || in_company_.contains(std::nullopt);
}

CodeUses::Volatility CodeUses::volatility_of(kernel::CodeId code) const {
    const auto use = volatility_.find(code);
    return use == volatility_.end() || volatility_.contains(std::nullopt) ? Volatility::none : use->second;
}

} // namespace pyforcalc::calc
