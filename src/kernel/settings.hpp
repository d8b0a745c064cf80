#pragma once

#include "codec/policy.hpp"

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace pyforcalc::kernel {

using Seconds = std::chrono::duration<double>;

inline constexpr std::uint64_t kilobyte = 1024;
inline constexpr std::uint64_t megabyte = 1024 * kilobyte;

struct Limits {
    double timeout_seconds = 60;
    std::uint64_t cells_in = 50'000'000;
    std::uint64_t cells_out = 5'000'000;
    std::uint64_t memory_bytes = 0;          // 0 is half of RAM
    std::uint64_t memory_share = UINT64_MAX; // of a worker in a pool
    std::uint64_t picture_bytes = 50 * megabyte;
    std::uint64_t output_bytes = megabyte;
    std::uint64_t scratch_bytes = 512 * megabyte;

    bool operator==(const Limits&) const = default;
};

struct Settings {
    std::string interpreter;
    Limits limits;
    codec::WirePolicy wire;

    bool operator==(const Settings&) const = default;
};

// A call that we won't make. The message, which the user sees, names the cause.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Applies PYFORCALC_TIMEOUT and the default memory limit. Throws Refusal if the time limit is no positive number.
Limits effective_limits(Limits limits);

// "the memory limit of 400 MB (setting MemoryMegabytes)"
std::string describe_memory_limit(std::uint64_t bytes);

// Throws Refusal.
void check_cells_in(std::uint64_t cells, const Limits& limits);

} // namespace pyforcalc::kernel
