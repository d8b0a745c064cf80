#pragma once

#include "cli/command_line.hpp"
#include "cli/failure.hpp"
#include "platform/terminal.hpp"

namespace pyforcalc::cli {

// `pyforcalc packages install`, `list` and `remove`.
Status packages(const CommandLine& line, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
