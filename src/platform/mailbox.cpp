#include "platform/mailbox.hpp"

#include <algorithm>
#include <atomic>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

constexpr std::size_t mailbox_bytes = 8192;
constexpr std::size_t request_offset = 16;
constexpr std::size_t reply_offset = 4096 + 8;

bool can_spin() {
#ifdef __x86_64__
    cpu_set_t processors;
    return ::sched_getaffinity(0, sizeof processors, &processors) == 0 && CPU_COUNT(&processors) > 1;
#else
    return false;
#endif
}

} // namespace

// By offset. What the host spins on shares a cache line with the reply alone.
enum class Mailbox::Word : std::uint16_t {
    request_id = 0,
    request_size = 4,
    abandoned_id = 8,
    reply_id = 4096,
    reply_size = 4100,
    taken_id = 8184,
    watching = 8188,
};

std::unique_ptr<Mailbox> Mailbox::create() {
    Descriptor memory(can_spin() ? ::memfd_create("pyforcalc", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1);
    // Sealed, or the worker could shrink it and make our next access a crash.
    if (!memory.is_open() || ::ftruncate(memory.get(), mailbox_bytes) != 0 ||
        ::fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        return nullptr;
    }
    void* pages = ::mmap(nullptr, mailbox_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
    return pages == MAP_FAILED ? nullptr : std::make_unique<Mailbox>(std::move(memory), static_cast<std::byte*>(pages));
}

Mailbox::~Mailbox() {
    ::munmap(pages_, mailbox_bytes);
}

std::uint32_t Mailbox::load(Word word) const {
    auto* place = reinterpret_cast<std::uint32_t*>(pages_ + static_cast<std::size_t>(word));
    return std::atomic_ref(*place).load(std::memory_order_acquire);
}

void Mailbox::store(Word word, std::uint32_t value) {
    auto* place = reinterpret_cast<std::uint32_t*>(pages_ + static_cast<std::size_t>(word));
    std::atomic_ref(*place).store(value, std::memory_order_release);
}

bool Mailbox::is_watched() const {
    return load(Word::watching) != 0;
}

void Mailbox::post(std::uint32_t id, std::span<const std::byte> request) {
    std::ranges::copy(request.first(std::min(request.size(), capacity)), pages_ + request_offset);
    store(Word::request_size, static_cast<std::uint32_t>(request.size()));
    store(Word::request_id, id);
}

bool Mailbox::was_taken(std::uint32_t id) const {
    return load(Word::taken_id) == id;
}

void Mailbox::await_reply(std::uint32_t id) {
    constexpr std::chrono::microseconds longest_spin(150);
    constexpr int looks_per_clock_reading = 64;
    for (const auto end = Clock::now() + longest_spin; Clock::now() < end;) {
        for (int look = 0; look < looks_per_clock_reading; ++look) {
            if (load(Word::reply_id) == id) {
                return;
            }
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
        }
    }
    store(Word::abandoned_id, id);
}

bool Mailbox::take_reply(std::uint32_t id, std::vector<std::byte>& reply) const {
    const std::size_t size = load(Word::reply_id) == id ? load(Word::reply_size) : 0;
    reply.assign(pages_ + reply_offset, pages_ + reply_offset + std::min(size, capacity));
    return size != 0;
}

} // namespace pyforcalc::platform
