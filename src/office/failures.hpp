#pragma once

#include <cstdint>
#include <string>

namespace pyforcalc::calc {

struct CellFailure {
    std::string address;
    std::string message;
    std::string traceback;
    // False if the cell only passes on an error from an argument, or is in a circle. No Python of its own has failed.
    bool is_own = true;
};

enum class Failures : std::uint8_t {
    shown, // the cell shows an error because its Python failed, could not be called, or could not spill
    all,   // also those that IFERROR and the like hide, and those that aren't the cell's own
};

} // namespace pyforcalc::calc
