#pragma once

#include "office/document.hpp"

#include <memory>

namespace pyforcalc::calc {

// An edit in many parts, between which the main loop may run: a dialog lets it, and so does any progress bar. While
// the result lives, the workbook's timer doesn't settle it, and nothing else that runs by itself may edit it.
[[nodiscard]] std::shared_ptr<void> begin_long_edit(const Document& document);
bool is_in_long_edit(const Document& document);

} // namespace pyforcalc::calc
