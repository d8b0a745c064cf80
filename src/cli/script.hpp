#pragma once

#include "cli/run.hpp"

namespace pyforcalc::cli {

// Runs a Python file on a workbook, a CSV file or, with neither, an empty workbook, and saves as `run` does.
Status script(const std::filesystem::path& file, const std::optional<std::filesystem::path>& source,
              const RunArguments& arguments, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
