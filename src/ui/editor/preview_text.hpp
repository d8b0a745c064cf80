#pragma once

#include "workbook/trial.hpp"

namespace pyforcalc::ui::editor {

// Any notes, the result or the traceback, and then what was printed. It is for a monospace font, and long parts are
// cut.
std::string preview_text(const calc::TrialOutcome& outcome, std::int32_t null_date);

} // namespace pyforcalc::ui::editor
