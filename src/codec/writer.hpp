#pragma once

#include "codec/sizes.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace pyforcalc::codec {

static_assert(std::endian::native == std::endian::little, "the wire is little-endian, and fields are copied as is");

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

// Gathers wire fields. Large arrays are borrowed instead of copied, so they must outlive the writer.
class Writer {
public:
    template <typename Number>
        requires std::is_arithmetic_v<Number>
    void number(Number value) {
        std::memcpy(extend(sizeof value), &value, sizeof value);
    }

    template <typename Range>
    void array(const Range& items) {
        padded(std::as_bytes(std::span(items)));
    }

    // A `text` or `bytes` field.
    template <typename Range>
    void counted(const Range& items) {
        number<std::uint64_t>(items.size());
        array(items);
    }

    // Rewrites a u64 that was written before any array.
    void patch(std::size_t offset, std::uint64_t value);

    [[nodiscard]] std::size_t size() const { return used_ + borrowed_size_; }

    template <typename Visit>
    void for_each_piece(Visit visit) const {
        std::size_t done = 0;
        for (const auto& [after, bytes] : borrowed_) {
            visit(ByteView(owned_).subspan(done, after - done));
            visit(bytes);
            done = after;
        }
        visit(ByteView(owned_).subspan(done, used_ - done));
    }

    [[nodiscard]] Bytes joined() const;

private:
    struct Borrowed {
        std::size_t after; // this many owned bytes
        ByteView bytes;
    };

    // The next `count` bytes, which are zero.
    std::byte* extend(std::size_t count) {
        if (used_ + count > owned_.size()) [[unlikely]] {
            owned_.resize(2 * (used_ + count));
        }
        return owned_.data() + std::exchange(used_, used_ + count);
    }
    void padded(ByteView bytes);

    Bytes owned_ = Bytes(256);
    std::size_t used_ = 0;
    std::vector<Borrowed> borrowed_;
    std::size_t borrowed_size_ = 0;
};

} // namespace pyforcalc::codec
