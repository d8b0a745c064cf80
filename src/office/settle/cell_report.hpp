#pragma once

#include "kernel/journal.hpp"
#include "office/document.hpp"

namespace pyforcalc::calc {

class Workbook;

// What helps to find a call whose arguments only Calc can work out.
struct CallClues {
    // At least as many as the calls in the workbook's formulas that run this code. Nothing if that isn't known.
    std::function<std::optional<std::size_t>(kernel::CodeId)> uses{};
    // The journal's serial from just before this cell was last entered.
    std::optional<std::uint64_t> entered_at{};
};

// About one call of a formula: the first that failed or could not be made, else the outermost.
struct CellReport {
    std::optional<std::u16string> code{};
    kernel::OutcomePtr outcome{};          // null unless it is known to be this cell's
    std::optional<Position> error_cell{};  // in a plain argument, so that Calc made no call
    std::optional<std::string> obstacle{}; // why the result can't spill
};

// Runs no code and edits nothing. Even a probe would have volatile formulas, and the Python that reads them, computed
// again. So this rebuilds each call from its formula, and looks it up in the journal.
CellReport report_on(Workbook& workbook, const Formula& formula, const CallClues& clues = {});

} // namespace pyforcalc::calc
