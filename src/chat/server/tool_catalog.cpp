#include "chat/server/tool_catalog.hpp"

#include "chat/office_protocol.hpp"
#include "chat/server/schema_check.hpp"

#include <fstream>

namespace pyforcalc::chat {
namespace {

nlohmann::ordered_json text_content(const std::string& text) {
    return {{"type", "text"}, {"text", text}};
}

} // namespace

ToolEntry::ToolEntry(nlohmann::ordered_json description, bool is_trusted)
    : description_(std::move(description)), writes_(!description_.at("annotations").value("readOnlyHint", false)) {
    // Clients go by the hints when they decide whether to ask the user first.
    if (const auto patch = description_.find("withTrust"); patch != description_.end()) {
        const auto changes = is_trusted ? *patch : nlohmann::ordered_json::object();
        description_.erase(patch);
        description_.merge_patch(changes);
    }
    auto& input = description_.at("inputSchema");
    input["properties"]["workbook"] = {{"type", "string"},
                                       {"description", "Its file name or path. Needed only if several are open."}};
    // A misspelt option must not pass for its default.
    input["additionalProperties"] = false;
}

nlohmann::json ToolEntry::checked_arguments(nlohmann::json arguments) const {
    const nlohmann::json schema = description_.at("inputSchema");
    // Some models fill each argument that they don't need with null.
    for (const auto& property : schema.at("properties").items()) {
        if (arguments.contains(property.key()) && arguments[property.key()].is_null()) {
            arguments.erase(property.key());
        }
    }
    if (const auto fault = schema_fault(schema, arguments)) {
        throw std::invalid_argument(*fault + ". Nothing was done.");
    }
    return arguments;
}

nlohmann::ordered_json ToolEntry::result_of(const nlohmann::ordered_json& reply) const {
    const auto& value = reply.at("value");
    const auto error = reply.at("error").get<std::string>();
    nlohmann::ordered_json result{{"content", nlohmann::ordered_json::array()}, {"isError", !error.empty()}};
    if (!error.empty()) {
        result["content"].push_back(text_content(error));
    }
    if (error.empty() || !value.empty()) {
        result["content"].push_back(text_content(line_of(value)));
        // Some clients give the model the structured content alone, if there is any, so it would miss an error or a
        // picture. Only a tool with no output schema may succeed without it.
        if (error.empty() && (reply.at("pictures").empty() || description_.contains("outputSchema"))) {
            result["structuredContent"] = value;
        }
    }
    for (const auto& picture : reply.at("pictures")) {
        result["content"].push_back({{"type", "image"}, {"data", picture}, {"mimeType", "image/png"}});
    }
    return result;
}

std::vector<ToolEntry> read_tool_catalog(const std::filesystem::path& package, bool is_trusted) {
    std::vector<ToolEntry> tools;
    for (const char* name :
         {"describe_workbook", "read_range", "render_range", "find", "run_python", "check_workbook", "write_range",
          "set_python_cell", "run_script", "set_initialization_script", "save_workbook"}) {
        const auto file = office_protocol::tool_file(package, name);
        auto description = nlohmann::ordered_json::parse(std::ifstream(file), nullptr, false);
        if (!description.is_object()) {
            throw std::runtime_error(file.string() + " is missing or damaged. Install Python for Calc again.");
        }
        tools.emplace_back(std::move(description), is_trusted);
    }
    return tools;
}

nlohmann::ordered_json failed_result(const std::string& message) {
    return {{"content", nlohmann::ordered_json::array({text_content(message)})}, {"isError", true}};
}

std::string line_of(const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace pyforcalc::chat
