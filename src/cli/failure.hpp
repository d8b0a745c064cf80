#pragma once

#include <stdexcept>

namespace pyforcalc::cli {

enum class Status {
    success = 0,
    found_problems = 1,
    bad_input = 2,
    broken = 3,
    corrupt_record = 4,
    other_limits = 5,
    partly_checked = 6,
};

// The arguments, or a file that they name, can't be used. Any other exception ends in Status::broken.
class BadInput : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A signal asked the command to stop.
class Stopped : public std::exception {};

} // namespace pyforcalc::cli
