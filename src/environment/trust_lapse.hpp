#pragma once

#include "environment/trust_digest.hpp"

namespace pyforcalc::environment {

// Why an entry of the list of trusted workbooks no longer holds; empty while it does. Reads the whole file.
std::string cause_of_lapse(const FileVersion& entry);

} // namespace pyforcalc::environment
