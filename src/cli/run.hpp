#pragma once

#include "cli/failure.hpp"
#include "platform/terminal.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace pyforcalc::cli {

struct RunArguments {
    std::filesystem::path book;
    std::filesystem::path output;
    std::optional<std::string> sheet;
    bool trust = false;
    bool is_for_excel = false;
    bool has_values_only = false;
};

Status run(const RunArguments& arguments, const platform::StopSignals& signals);

class Console;
class Output;

// Once the output is in place: says what is left to say. `name` is the output's, as it was given.
Status conclude_run(Console& console, const Output& output, const std::filesystem::path& name, std::size_t failures);

} // namespace pyforcalc::cli
