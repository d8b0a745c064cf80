#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace pyforcalc::chat {

// One tool as the package describes it.
class ToolEntry {
public:
    // `is_trusted`: the server was started with --trust.
    ToolEntry(nlohmann::ordered_json description, bool is_trusted);

    [[nodiscard]] const nlohmann::ordered_json& description() const { return description_; }
    [[nodiscard]] std::string name() const { return description_.at("name"); }
    // To the workbook or its file.
    [[nodiscard]] bool writes() const { return writes_; }

    // Throws std::invalid_argument with a message for the model.
    [[nodiscard]] nlohmann::json checked_arguments(nlohmann::json arguments) const;
    // MCP's result for a reply of office_protocol.hpp.
    [[nodiscard]] nlohmann::ordered_json result_of(const nlohmann::ordered_json& reply) const;

private:
    nlohmann::ordered_json description_;
    bool writes_;
};

// In the order in which a task needs them.
std::vector<ToolEntry> read_tool_catalog(const std::filesystem::path& package, bool is_trusted);

// MCP's result for a call that failed.
nlohmann::ordered_json failed_result(const std::string& message);

// Valid JSON on one line, whatever bytes its strings hold.
std::string line_of(const nlohmann::ordered_json& value);

} // namespace pyforcalc::chat
