#pragma once

#include "codec/wire_error.hpp"
#include "codec/writer.hpp"

#include <algorithm>
#include <cstring>

namespace pyforcalc::codec {

// Takes wire fields from bytes that nobody has checked. Everything throws WireError, before it allocates.
class Reader {
public:
    explicit Reader(ByteView bytes) : rest_(bytes) {}

    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

    template <typename Number>
    [[nodiscard]] Number peek() const {
        require(1, sizeof(Number));
        Number value{};
        std::memcpy(&value, rest_.data(), sizeof value);
        return value;
    }

    template <typename Number>
    Number number() {
        const auto value = peek<Number>();
        rest_ = rest_.subspan(sizeof value);
        return value;
    }

    template <typename Container>
    Container array(std::uint64_t count) {
        require(count, sizeof(typename Container::value_type));
        Container items(count, typename Container::value_type{});
        const auto target = std::as_writable_bytes(std::span(items));
        std::ranges::copy(rest_.first(target.size()), target.begin());
        rest_ = rest_.subspan(target.size());
        for (auto left = padding_after(target.size()); left > 0; --left) {
            exactly<std::uint8_t>(0, "zero padding");
        }
        return items;
    }

    // A `text` or `bytes` field.
    template <typename Container>
    Container counted() {
        return array<Container>(number<std::uint64_t>());
    }

    template <typename Number>
    void exactly(Number wanted, std::string_view what) {
        if (const auto found = number<Number>(); found != wanted) {
            refuse(what, found);
        }
    }

    void zero() { exactly<std::uint32_t>(0, "a zero field"); }

    void require(std::uint64_t count, std::size_t size) const {
        if (!items_fit<std::uint64_t>(count, size, rest_.size())) [[unlikely]] {
            refuse_shortfall(count, size);
        }
    }

    void finish() const {
        if (!rest_.empty()) {
            refuse("no bytes after the last field", rest_.size());
        }
    }

private:
    [[noreturn, gnu::cold, gnu::noinline]] void refuse_shortfall(std::uint64_t count, std::size_t size) const {
        refuse(std::to_string(count) + " × " + std::to_string(size) + " more bytes", rest_.size());
    }

    ByteView rest_;
};

} // namespace pyforcalc::codec
