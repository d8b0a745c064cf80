#pragma once

#include "codec/messages.hpp"

#include <compare>

namespace pyforcalc::kernel {

// A 128-bit digest that stands for a call's code and arguments.
struct CallKey {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    auto operator<=>(const CallKey&) const = default;
};

CallKey digest_of(const codec::Writer& fields);
// A handle counts by its id, so a held range is not hashed again.
CallKey key_of(const codec::Call& call);

} // namespace pyforcalc::kernel
