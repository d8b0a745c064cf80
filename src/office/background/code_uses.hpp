#pragma once

#include "kernel/journal.hpp"
#include "office/document.hpp"

#include <map>
#include <set>

namespace pyforcalc::calc {

// How the workbook's formulas use each piece of code.
class CodeUses {
public:
    enum class Volatility : std::uint8_t { none, with_cells, alone };

    explicit CodeUses(const Document& document);

    // Whether it may stand in a formula that makes other calls too.
    [[nodiscard]] bool has_company(kernel::CodeId code) const;
    // Of the one formula that uses it, for NOW() or RAND() in its arguments. `none` unless there is just one.
    [[nodiscard]] Volatility volatility_of(kernel::CodeId code) const;

private:
    std::set<std::optional<kernel::CodeId>> in_company_;
    std::map<std::optional<kernel::CodeId>, Volatility> volatility_;
};

} // namespace pyforcalc::calc
