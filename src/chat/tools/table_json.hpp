#pragma once

#include "chat/tools/cell_table.hpp"
#include "chat/tools/tool.hpp"

namespace pyforcalc::chat {

// The block's values, sized for a model: a large one comes as shape, column types, head and tail.
// {range, rows, columns, column_types, values, tail?, note?}
Json preview_of(const ToolCall& call, const calc::Block& block);

// The same without `range`. `how_to_get_rest` is a sentence for the note.
Json preview_of(const CellTable& table, const std::string& how_to_get_rest);

// True if any text in the JSON was cut by text_json.
bool has_cut_text(const Json& value);

} // namespace pyforcalc::chat
