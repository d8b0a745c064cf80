#pragma once

#include "cli/failure.hpp"
#include "platform/terminal.hpp"

namespace pyforcalc::cli {

Status doctor(const platform::StopSignals& signals);

} // namespace pyforcalc::cli
