#include "kernel/settings.hpp"

#include "platform/system.hpp"

#include <algorithm>
#include <charconv>

namespace pyforcalc::kernel {

Limits effective_limits(Limits limits) {
    if (const auto text = platform::environment_variable("PYFORCALC_TIMEOUT")) {
        const char* end = text->data() + text->size();
        const auto parsed = std::from_chars(text->data(), end, limits.timeout_seconds);
        if (parsed.ec != std::errc{} || parsed.ptr != end || !(limits.timeout_seconds > 0)) {
            throw Refusal("PYFORCALC_TIMEOUT must be a number of seconds above 0, not \"" + *text + "\"");
        }
    }
    if (!(limits.timeout_seconds > 0)) {
        throw Refusal("The setting TimeoutSeconds must be above 0");
    }
    // A year is as good as forever, and a clock can still add it.
    limits.timeout_seconds = std::min(limits.timeout_seconds, 365.0 * 24 * 3600);
    if (limits.memory_bytes == 0) {
        limits.memory_bytes = platform::physical_memory_bytes() / 2;
    }
    return limits;
}

std::string describe_memory_limit(std::uint64_t bytes) {
    return "the memory limit of " + std::to_string(bytes / megabyte) + " MB (setting MemoryMegabytes)";
}

void check_cells_in(std::uint64_t cells, const Limits& limits) {
    if (cells > limits.cells_in) {
        throw Refusal("The arguments hold " + std::to_string(cells) + " cells, over the limit of " +
                      std::to_string(limits.cells_in) + " cells into one call (setting CellsIn)");
    }
}

} // namespace pyforcalc::kernel
