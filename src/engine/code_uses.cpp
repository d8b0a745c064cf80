#include "engine/code_uses.hpp"

namespace pyforcalc::engine {
namespace {

CodeUses::Volatility volatility_in(const FormulaText& text) {
    if (text.is_volatile_by_itself) {
        return CodeUses::Volatility::alone;
    }
    return text.is_volatile && text.is_one_call && text.calls.size() == 1 ? CodeUses::Volatility::with_cells
                                                                          : CodeUses::Volatility::none;
}

} // namespace

CodeUses::CodeUses(const Sheets& sheets) {
    for (const auto& cell : python_formulas(sheets, sheets.used_blocks())) {
        if (cell.name_runs_code) {
            sharing_.emplace();
        }
        for (const auto& call : cell.text.calls) {
            const auto written = written_code(sheets, cell, call);
            const auto code = written ? std::optional(id_of_code(*written)) : std::nullopt;
            if (cell.codes.size() > 1) {
                sharing_.insert(code);
            }
            if (const auto [use, is_first] = volatility_.emplace(code, volatility_in(cell.text)); !is_first) {
                use->second = Volatility::none;
            }
        }
    }
}

bool CodeUses::shares_a_formula(CodeId code) const {
    return sharing_.contains(code) || sharing_.contains(std::nullopt);
}

CodeUses::Volatility CodeUses::volatility_of(CodeId code) const {
    const auto use = volatility_.find(code);
    return use == volatility_.end() || volatility_.contains(std::nullopt) ? Volatility::none : use->second;
}

} // namespace pyforcalc::engine
