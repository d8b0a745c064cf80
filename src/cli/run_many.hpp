#pragma once

#include "cli/run.hpp"

namespace pyforcalc::cli {

// DIR/, or a name with {name} in it.
bool is_output_pattern(const std::filesystem::path& output);

// One after the other in one office, whatever becomes of each. The status is the worst of theirs.
Status run_many(const std::vector<std::filesystem::path>& workbooks, const RunArguments& arguments,
                const platform::StopSignals& signals);

} // namespace pyforcalc::cli
