#pragma once

#include "cli/failure.hpp"
#include "cli/run_inputs.hpp"
#include "platform/terminal.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace pyforcalc::cli {

struct RunArguments {
    std::filesystem::path output;
    std::optional<std::string> sheet;
    std::optional<std::string> range;
    RunInputs inputs;
    bool trust = false;
    bool is_for_excel = false;
    bool has_values_only = false;
};

Status run(const std::filesystem::path& workbook, const RunArguments& arguments, const platform::StopSignals& signals);

class Output;

// The steps of a run. This one throws BadInput unless the output suits the options, and is none of the CSV inputs.
void check_output_options(const RunArguments& arguments);
Status save_run(OpenBook& book, Console& console, const Output& output, const RunArguments& arguments,
                const Json& calculation);

// Once the output is in place: says what is left to say. `name` is the output's, as it was given.
Status conclude_run(Console& console, const Output& output, const std::filesystem::path& name, std::size_t failures);

} // namespace pyforcalc::cli
