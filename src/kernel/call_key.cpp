#include "kernel/call_key.hpp"

// GCC cannot honour them at -Og.
#ifndef NDEBUG
#define XXH_NO_INLINE_HINTS 1
#endif
#include <xxhash.h>

namespace pyforcalc::kernel {

CallKey digest_of(const codec::Writer& fields) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    fields.for_each_piece([&](codec::ByteView piece) { XXH3_128bits_update(&state, piece.data(), piece.size()); });
    const auto digest = XXH3_128bits_digest(&state);
    return {.high = digest.high64, .low = digest.low64};
}

CallKey key_of(const codec::Call& call) {
    return digest_of(codec::pack_call(0, call, {.mode = codec::BinaryMode::always}));
}

} // namespace pyforcalc::kernel
