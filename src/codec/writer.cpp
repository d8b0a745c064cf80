#include "codec/writer.hpp"

#include "contract/contract.hpp"

#include <algorithm>

namespace pyforcalc::codec {

void Writer::padded(ByteView bytes) {
    constexpr std::size_t worth_borrowing = 32UL * 1024;
    if (bytes.size() < worth_borrowing) {
        std::ranges::copy(bytes, extend(bytes.size()));
    } else {
        borrowed_.push_back({.after = used_, .bytes = bytes});
        borrowed_size_ += bytes.size();
    }
    extend(padding_after(bytes.size()));
}

void Writer::patch(std::size_t offset, std::uint64_t value) {
    PYFORCALC_REQUIRES(offset <= used_ &&
                       offset + sizeof value <= (borrowed_.empty() ? used_ : borrowed_.front().after));
    std::memcpy(&owned_[offset], &value, sizeof value);
}

Bytes Writer::joined() const {
    Bytes all;
    all.reserve(size());
    for_each_piece([&](ByteView piece) { all.insert(all.end(), piece.begin(), piece.end()); });
    return all;
}

} // namespace pyforcalc::codec
