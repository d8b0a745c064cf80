// Preloaded into an office, this makes the machine look as if it had no Python program.

#include <cerrno>
#include <string_view>

#include <fcntl.h>
#include <sys/stat.h>

extern "C" int stat(const char* path, struct stat* status) noexcept {
    if (std::string_view(path).find("/python") != std::string_view::npos) {
        errno = ENOENT;
        return -1;
    }
    return fstatat(AT_FDCWD, path, status, 0);
}

extern "C" int stat64(const char* path, struct stat64* status) noexcept __attribute__((alias("stat")));
