#pragma once

// Gathers from a computed workbook what src/audit works on.

#include "audit/check.hpp"
#include "engine/reports.hpp"
#include "kernel/worker.hpp"

namespace pyforcalc::calc {

class Office;
class Workbook;

// Those that the workbook knows of, and the formulas that Calc couldn't load.
std::vector<engine::CellFailure> all_failures_in(Workbook& workbook, engine::Failures which);

// Each text once, for the first cell that has it. It then says how many more do.
std::vector<engine::CellNote> distinct_notes_in(Workbook& workbook);

// {limits, versions, script, cells}, as a record holds them.
audit::Json snapshot_of(Office& office, Workbook& workbook);

// Takes all that the check needs from the workbook. The rest runs on any thread, once, and gives the report.
std::function<audit::Json()> begin_check(Office& office, Workbook& workbook, kernel::IsCancelled is_cancelled);

} // namespace pyforcalc::calc
