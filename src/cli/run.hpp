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

} // namespace pyforcalc::cli
