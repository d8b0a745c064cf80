#pragma once

#include "chat/tools/tool.hpp"

namespace pyforcalc::chat {

// The block's values, sized for a model: a large one comes as shape, column types, head and tail.
Json preview_of(const ToolCall& call, const calc::Block& block);

} // namespace pyforcalc::chat
