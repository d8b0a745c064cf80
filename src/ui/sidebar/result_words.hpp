#pragma once

#include "codec/messages.hpp"
#include "ui/uno.hpp"

#include <chrono>

namespace pyforcalc::ui {

// "Number", "DataFrame, 3 rows × 2 columns"
std::string words_for(const codec::Result& result);
// "0.4 ms", "12.5 s"
std::string words_for(std::chrono::duration<double> time);
// With an ellipsis in place of its middle, if it is longer. A control lays out all of its text at once.
OUString cut_to(const OUString& text, sal_Int32 longest);
// Its top left corner, in columns for a fixed-width font.
OUString preview_of(const codec::HeldRange& held);

} // namespace pyforcalc::ui
