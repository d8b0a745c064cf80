#include "chat/server/schema_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pyforcalc::chat {
namespace {

using nlohmann::json;
using Fault = std::optional<std::string>;

std::string subject_at(const std::string& path) {
    return path.empty() ? "The arguments" : "`" + path + "`";
}

bool has_type(const json& value, const std::string& type) {
    if (type == "integer") {
        // No count or position in a workbook is larger, and a tool may take it for 32 bits.
        return value.is_number() && std::trunc(value.get<double>()) == value.get<double>() &&
               std::abs(value.get<double>()) <= INT32_MAX;
    }
    return type == value.type_name();
}

Fault type_fault(const json& schema, const json& value, const std::string& path) {
    if (!schema.contains("type")) {
        return std::nullopt;
    }
    std::string wanted;
    // A lone name iterates as a list of one.
    for (const auto& type : schema["type"]) {
        if (has_type(value, type.get<std::string>())) {
            return std::nullopt;
        }
        wanted += (wanted.empty() ? "" : " or ") + (type == "integer" ? "32-bit integer" : type.get<std::string>());
    }
    return subject_at(path) + " must be of type " + wanted + ", not " + excerpt_of(value);
}

Fault choice_fault(const json& schema, const json& value, const std::string& path) {
    if (schema.contains("enum") && std::ranges::count(schema["enum"], value) == 0) {
        return subject_at(path) + " must be one of " + schema["enum"].dump() + ", not " + excerpt_of(value);
    }
    if (!schema.contains("anyOf")) {
        return std::nullopt;
    }
    std::string faults;
    for (const auto& choice : schema["anyOf"]) {
        const auto fault = schema_fault(choice, value, path);
        if (!fault) {
            return std::nullopt;
        }
        faults += (faults.empty() ? "" : "; or else ") + *fault;
    }
    return faults;
}

Fault bounds_fault(const json& schema, const json& value, const std::string& path) {
    const auto check = [&](const char* least, const char* most, const json& measure, const char* what) -> Fault {
        for (const char* key : {least, most}) {
            if (schema.contains(key) && (key == least ? measure < schema[key] : measure > schema[key])) {
                return what + subject_at(path) + " must be at " + (key == least ? "least " : "most ") +
                       schema[key].dump() + ", not " + measure.dump();
            }
        }
        return std::nullopt;
    };
    if (value.is_string()) {
        const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
        const auto length = std::ranges::count_if(value.get_ref<const std::string&>(), starts_character);
        return check("minLength", "maxLength", length, "The length of ");
    }
    if (value.is_array()) {
        return check("minItems", "maxItems", value.size(), "The number of items in ");
    }
    return value.is_number() ? check("minimum", "maximum", value, "") : std::nullopt;
}

Fault items_fault(const json& schema, const json& value, const std::string& path) {
    if (!value.is_array() || !schema.contains("items")) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < value.size(); ++index) {
        if (auto fault = schema_fault(schema["items"], value[index], path + "[" + std::to_string(index) + "]")) {
            return fault;
        }
    }
    return std::nullopt;
}

Fault properties_fault(const json& schema, const json& value, const std::string& path) {
    if (!value.is_object()) {
        return std::nullopt;
    }
    const auto known = schema.value("properties", json::object());
    const auto others = schema.value("additionalProperties", json(true));
    const std::string prefix = path.empty() ? "" : path + ".";
    for (const auto& [name, member] : value.items()) {
        if (!known.contains(name) && others == false) {
            std::string names;
            for (const auto& property : known.items()) {
                names += (names.empty() ? "" : ", ") + property.key();
            }
            return subject_at(path) + " can't have " + excerpt_of(name) + ", only: " + names;
        }
        if (auto fault = schema_fault(known.contains(name) ? known[name] : others, member, prefix + name)) {
            return fault;
        }
    }
    for (const auto& name : schema.value("required", std::vector<std::string>())) {
        if (!value.contains(name)) {
            return subject_at(prefix + name) + " is required";
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> schema_fault(const nlohmann::json& schema, const nlohmann::json& value,
                                        const std::string& path) {
    if (!schema.is_object()) {
        return std::nullopt;
    }
    for (const auto check : {type_fault, choice_fault, bounds_fault, items_fault, properties_fault}) {
        if (auto fault = check(schema, value, path)) {
            return fault;
        }
    }
    return std::nullopt;
}

std::string excerpt_of(const nlohmann::json& value) {
    constexpr std::size_t longest = 60;
    const auto ascii = value.dump(-1, ' ', true);
    return ascii.size() > longest ? ascii.substr(0, longest) + "..." : ascii;
}

} // namespace pyforcalc::chat
