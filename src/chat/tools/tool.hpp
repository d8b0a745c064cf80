#pragma once

// The chat tools, inside the office. oxt/chat/NAME.json has each one's description and schemas.

#include "workbook/office.hpp"
#include "workbook/workbook.hpp"

#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace pyforcalc::chat {

// Keys stay in the order in which a reader needs them.
using Json = nlohmann::ordered_json;

struct ToolCall {
    calc::Office& office;
    calc::Workbook& workbook;
    const Json& arguments; // they fit the tool's input schema
    bool is_trusted;       // the user passed --trust
    std::function<bool()> is_cancelled;
    // For the rest of a tool, to turn to the workbook once more.
    std::function<void(const std::function<void()>&)> on_main_thread;
};

struct ToolReply {
    Json value; // fits the tool's output schema
    std::vector<std::string> png_pictures{};
    std::string error{}; // if not empty, the call failed, and `value` may say more
};

// What is left of a tool once it has done with the workbook. It runs off the main thread, so the office goes on.
using ToolRest = std::function<ToolReply()>;

// These run on the main thread. Each may throw, with a message that a model can act on.
ToolReply describe_workbook(const ToolCall& call);
ToolReply read_range(const ToolCall& call);
ToolReply render_range(const ToolCall& call);
ToolReply find(const ToolCall& call);
ToolRest run_python(const ToolCall& call);
ToolRest check_workbook(const ToolCall& call);
ToolReply write_range(const ToolCall& call);
ToolReply set_python_cell(const ToolCall& call);
ToolReply run_script(const ToolCall& call);
ToolReply set_initialization_script(const ToolCall& call);
ToolReply save_workbook(const ToolCall& call);

} // namespace pyforcalc::chat
