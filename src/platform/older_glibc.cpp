// The static expat of a newer system calls a function that glibc has only from 2.36. The linker sends it here.

#include <cerrno>
#include <cstddef>
#include <span>
#include <sys/random.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name
extern "C" void __wrap_arc4random_buf(void* buffer, std::size_t size) {
    for (std::span rest(static_cast<std::byte*>(buffer), size); !rest.empty();) {
        const auto count = ::getrandom(rest.data(), rest.size(), 0);
        if (count < 0 && errno != EINTR) {
            return;
        }
        rest = rest.subspan(count < 0 ? 0 : static_cast<std::size_t>(count));
    }
}
