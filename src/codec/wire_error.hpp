#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pyforcalc::codec {

// Bytes or cells that the wire format doesn't allow.
class WireError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline std::string expected(std::string_view what, std::uint64_t found) {
    return "expected " + std::string(what) + ", found " + std::to_string(found);
}

// Throws a WireError.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(std::string_view what, std::uint64_t found) {
    throw WireError(expected(what, found));
}

} // namespace pyforcalc::codec
