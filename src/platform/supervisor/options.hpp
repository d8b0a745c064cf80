#pragma once

#include "platform/sandbox.hpp"

#include <span>

namespace pyforcalc::platform {

struct SupervisorOptions {
    std::uint64_t memory_bytes = 0;
    std::uint64_t memory_share = UINT64_MAX;
    std::filesystem::path folder;
    std::optional<Sandbox> sandbox;
    char** command = nullptr;

    // Throws std::exception.
    static SupervisorOptions parse(std::span<char*> words);
};

} // namespace pyforcalc::platform
