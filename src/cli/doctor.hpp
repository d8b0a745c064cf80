#pragma once

#include "cli/failure.hpp"
#include "platform/terminal.hpp"

#include <optional>
#include <string>

namespace pyforcalc::cli {

// `interpreter` stands in for the user's setting.
Status doctor(const platform::StopSignals& signals, const std::optional<std::string>& interpreter);

} // namespace pyforcalc::cli
