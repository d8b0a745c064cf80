#pragma once

// Formulas that give another result in Calc than their file holds, through no edit.

#include "chat/tools/tool.hpp"

namespace pyforcalc::chat {

// Call it before each edit: only an unedited workbook can be compared with its file. It compares once for each file.
void compare_results_with_file(const ToolCall& call);

// Names those of them that edits haven't changed since. Empty if there are none.
std::string changed_results(const ToolCall& call);

} // namespace pyforcalc::chat
