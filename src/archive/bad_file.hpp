#pragma once

#include <stdexcept>

namespace pyforcalc::archive {

// A file or a part of one is damaged, or past a limit. The message is for the user.
class BadFile : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace pyforcalc::archive
