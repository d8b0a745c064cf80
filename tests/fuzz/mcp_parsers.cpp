// The MCP server's reader of JSON-RPC, and its check of arguments.

#include "chat/server/message_reader.cpp"
#include "chat/server/schema_check.cpp"
#include "fuzz/parser.hpp"

namespace pyforcalc::fuzz {
namespace {

const Parser json_rpc("json_rpc",
                      {R"({"method":"tools/call","params":{"a":[["]\"",1e3]]},"jsonrpc":"2.0","id":1})",
                       R"({"id":"x","params":)" + std::string(70, '[') + std::string(70, ']') + "}\n7"},
                      [](std::string_view bytes) {
                          const auto whole = chat::MessageReader().feed(std::string(bytes) + '\n');
                          // However the stream is cut, the messages are the same.
                          chat::MessageReader reader;
                          auto in_parts = reader.feed(bytes.substr(0, bytes.size() / 2));
                          for (auto& message : reader.feed(std::string(bytes.substr(bytes.size() / 2)) + '\n')) {
                              in_parts.push_back(std::move(message));
                          }
                          expect(whole.size() == in_parts.size());
                          for (std::size_t index = 0; index < whole.size(); ++index) {
                              expect(whole[index].fault == in_parts[index].fault);
                              expect(whole[index].value.dump() == in_parts[index].value.dump());
                          }
                      });

const Parser tool_arguments("tool_arguments", {R"({"a":[1,"é"],"b":"x"})"}, [](std::string_view bytes) {
    static const auto schema = nlohmann::json::parse(R"({
        "type": "object", "required": ["a"], "additionalProperties": false,
        "properties": {"b": {"enum": ["x"]}, "a": {"type": "array", "minItems": 1, "items": {
            "anyOf": [{"type": "integer", "minimum": 0}, {"type": ["string", "null"], "maxLength": 1}]}}}})");
    for (const auto& message : chat::MessageReader().feed(std::string(bytes) + '\n')) {
        expect(chat::schema_fault(schema, message.value) || !message.value.at("a").empty());
    }
});

} // namespace
} // namespace pyforcalc::fuzz
