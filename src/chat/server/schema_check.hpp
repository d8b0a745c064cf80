#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace pyforcalc::chat {

// How `value` first breaks the JSON Schema, in words for a model. It knows type, enum, anyOf, properties, required,
// additionalProperties, items, and the bounds on numbers, lengths and items.
std::optional<std::string> schema_fault(const nlohmann::json& schema, const nlohmann::json& value,
                                        const std::string& path = "");

// The start of a value as JSON, for a message.
std::string excerpt_of(const nlohmann::json& value);

} // namespace pyforcalc::chat
