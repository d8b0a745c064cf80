#pragma once

#include "chat/tools/reply_text.hpp"

namespace pyforcalc::chat {

// {cell, formula}, and for an array formula the cells that it fills, as `spill` or `array`.
Json formula_json(const calc::Document& document, const calc::Formula& formula, TextWindow window);

} // namespace pyforcalc::chat
