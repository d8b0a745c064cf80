#include "codec/writer.hpp"

#include "contract/contract.hpp"

#include <cstring>

namespace pyforcalc::codec {

void Writer::copy(ByteView bytes) {
    owned_.insert(owned_.end(), bytes.begin(), bytes.end());
}

void Writer::padded(ByteView bytes) {
    constexpr std::size_t worth_borrowing = 32UL * 1024;
    if (bytes.size() < worth_borrowing) {
        copy(bytes);
    } else {
        borrowed_.push_back({.after = owned_.size(), .bytes = bytes});
        borrowed_size_ += bytes.size();
    }
    owned_.resize(owned_.size() + padding_after(bytes.size()));
}

void Writer::patch(std::size_t offset, std::uint64_t value) {
    PYFORCALC_REQUIRES(offset + sizeof value <= (borrowed_.empty() ? owned_.size() : borrowed_.front().after));
    std::memcpy(&owned_[offset], &value, sizeof value);
}

Bytes Writer::joined() const {
    Bytes all;
    all.reserve(size());
    for_each_piece([&](ByteView piece) { all.insert(all.end(), piece.begin(), piece.end()); });
    return all;
}

} // namespace pyforcalc::codec
