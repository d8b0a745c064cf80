#pragma once

// What several tools need to know about Python cells.

#include "chat/tools/tool.hpp"

namespace pyforcalc::chat {

enum class CodeKind : std::uint8_t { formula_with_data, values_cell, object_cell };

// From the call's `code`, `ranges` and `kind`. Throws std::invalid_argument if they contradict each other.
CodeKind kind_of_code(const ToolCall& call);

// Lists the notes of the block's cells as `python_notes`, if there are any.
void add_python_notes(Json& reply, const ToolCall& call, const calc::Block& block);

// The names that a formula's Python cell defines for the others.
kernel::Names variables_of(const ToolCall& call, const calc::Formula& formula);

} // namespace pyforcalc::chat
