#pragma once

#include "chat/tools/tool.hpp"
#include "edit/block_entry.hpp"

// What write_range and set_python_cell share.
namespace pyforcalc::chat {

// Runs `write`, and says of whatever it throws that nothing was written.
ToolReply all_or_nothing(const std::function<ToolReply()>& write);

// Enters a checked block as one Undo step, unless it holds something and the call has no `overwrite`. If that could
// bring in code, the workbook loses its trust first. Settle before: formulas that are still as typed don't show that
// they are Python cells or functions. Returns sentences for the reply's note.
std::vector<std::string> enter_for_assistant(const ToolCall& call, const calc::BlockEntry& entry, bool runs_python);

} // namespace pyforcalc::chat
