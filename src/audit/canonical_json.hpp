#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace pyforcalc::audit {

// Keys stay in the order in which a reader needs them.
using Json = nlohmann::ordered_json;

// For text from outside: copying a value takes stack in proportion to its depth. Throws Json::exception, or
// std::invalid_argument for more depth than any of our formats has.
Json parse_shallow(const std::string& text);

// RFC 8785. Strings must be UTF-8. Throws std::invalid_argument for NaN and infinity.
std::string canonical(const Json& value);

// Of the canonical text, in lower-case hexadecimal.
std::string sha256_of(const Json& value);

} // namespace pyforcalc::audit
