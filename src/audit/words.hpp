#pragma once

#include "audit/canonical_json.hpp"

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace pyforcalc::audit {

inline std::string text_at(const Json& entry, const char* field) {
    return entry.at(field).get<std::string>();
}

// "1 cell", "2 cells"
inline std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

// At most `longest` characters of UTF-8, the last of them an ellipsis if any are missing.
inline std::string cut_to(std::string_view text, std::size_t longest) {
    std::size_t characters = 0;
    std::size_t last_start = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        if ((static_cast<unsigned char>(text[index]) & 0xC0U) != 0x80U) {
            if (++characters > longest) {
                return std::string(text.substr(0, last_start)) + "\u2026";
            }
            last_start = index;
        }
    }
    return std::string(text);
}

} // namespace pyforcalc::audit
