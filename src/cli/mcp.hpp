#pragma once

#include "cli/csv_table.hpp"
#include "cli/failure.hpp"
#include "platform/terminal.hpp"

#include <filesystem>
#include <optional>

namespace pyforcalc::cli {

struct McpArguments {
    std::optional<std::filesystem::path> book; // without one, the user's running office is served
    bool read_only = false;
    bool trust = false;
    bool creates = false;
    CsvDialect dialect{};
};

Status mcp(const McpArguments& arguments, const platform::StopSignals& signals);

} // namespace pyforcalc::cli
