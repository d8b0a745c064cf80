#pragma once

#include "engine/py_cell.hpp"

#include <map>
#include <set>

namespace pyforcalc::engine {

// How the workbook's formulas use each piece of code.
class CodeUses {
public:
    enum class Volatility : std::uint8_t { none, with_cells, alone };

    explicit CodeUses(const Sheets& sheets);

    // Whether it may stand in a formula that makes other calls too.
    [[nodiscard]] bool shares_a_formula(CodeId code) const;
    // Of the one formula that uses it, for NOW() or RAND() in its arguments. `none` unless there is just one.
    [[nodiscard]] Volatility volatility_of(CodeId code) const;

private:
    // An absent code stands for any that only Calc can work out.
    std::set<std::optional<CodeId>> sharing_;
    std::map<std::optional<CodeId>, Volatility> volatility_;
};

} // namespace pyforcalc::engine
