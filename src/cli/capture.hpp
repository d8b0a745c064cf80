#pragma once

#include "platform/terminal.hpp"

#include <string>
#include <vector>

namespace pyforcalc::cli {

// What a short-lived program prints, on both streams. Throws std::runtime_error if it fails or hangs, or Stopped.
std::string capture(const std::vector<std::string>& command, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
