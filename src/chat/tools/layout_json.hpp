#pragma once

// How cells look, and what lies on them.

#include "chat/tools/tool.hpp"

namespace pyforcalc::chat {

// Adds the block's formats, comments, merges and hidden lines, and its sheet's charts, pictures and pivot tables.
void add_layout(Json& reply, const calc::Document& document, const calc::Block& block);

// Adds `also_has` to a sheet's entry, if it has any such thing but formats.
void mention_layout(Json& entry, const calc::Document& document, std::int32_t sheet);

} // namespace pyforcalc::chat
