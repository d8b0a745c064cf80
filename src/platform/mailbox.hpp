#pragma once

#include "platform/descriptor.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace pyforcalc::platform {

// Shared memory for a small request and its reply, which spares both sides a sleep (docs/internals/wire-format.md).
// The worker can write to all of it at any time, so nothing read here is more than a claim.
class Mailbox {
public:
    static constexpr std::size_t capacity = 4096 - 64;

    // Null where it can't help: with one processor, or with a memory order that Python can't keep.
    static std::unique_ptr<Mailbox> create();
    Mailbox(Descriptor memory, std::byte* pages) : memory_(std::move(memory)), pages_(pages) {}
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;
    Mailbox(Mailbox&&) = delete;
    Mailbox& operator=(Mailbox&&) = delete;
    ~Mailbox();

    [[nodiscard]] const Descriptor& descriptor() const { return memory_; }

    [[nodiscard]] bool is_watched() const;
    void post(std::uint32_t id, std::span<const std::byte> request);
    [[nodiscard]] bool was_taken(std::uint32_t id) const;
    // Spins for a moment. If that ends with no reply, the worker is asked to use the stream.
    void await_reply(std::uint32_t id);
    // Copies it out, if it is here.
    bool take_reply(std::uint32_t id, std::vector<std::byte>& reply) const;

private:
    enum class Word : std::uint16_t;
    [[nodiscard]] std::uint32_t load(Word word) const;
    void store(Word word, std::uint32_t value);

    Descriptor memory_;
    std::byte* pages_;
};

} // namespace pyforcalc::platform
