#pragma once

#include "platform/system.hpp"

#include <cstdint>
#include <span>
#include <string_view>

namespace pyforcalc::calc {

// Why Calc is computing a formula.
enum class Occasion : std::uint8_t {
    showing, // to show its value: it will show the next one too
    loading,
    other // it may go on to use the value, or we can't tell
};

// No API tells, so this reads the stack. `own_library` is the file name of the extension's code.
Occasion occasion_of(std::span<const platform::StackFrame> stack, std::string_view own_library);

// Calc also computes formulas in the middle of an edit, before it has told the document's listeners. False if this may
// be such a time.
bool is_between_edits(std::span<const platform::StackFrame> stack);

} // namespace pyforcalc::calc
