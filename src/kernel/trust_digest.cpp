#include "kernel/trust_digest.hpp"

#include "platform/descriptor.hpp"

#include <array>
#include <fcntl.h>
#include <sha2.h>
#include <sys/stat.h>
#include <unistd.h>

namespace pyforcalc::kernel {
namespace {

std::string digest_of_file(const std::filesystem::path& path) {
    // Opening a named pipe would wait otherwise.
    const platform::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file.is_open() || ::fstat(file.get(), &status) != 0) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        throw std::runtime_error(S_ISDIR(status.st_mode) ? "it is a folder" : "it isn't an ordinary file");
    }
    return digest_of([&](std::span<std::byte> buffer) {
        const auto count = TEMP_FAILURE_RETRY(::read(file.get(), buffer.data(), buffer.size()));
        if (count < 0) {
            throw std::runtime_error(std::generic_category().message(errno));
        }
        return static_cast<std::size_t>(count);
    });
}

} // namespace

std::string digest_of(const std::function<std::size_t(std::span<std::byte>)>& read) {
    SHA2_CTX state;
    SHA256Init(&state);
    std::vector<std::byte> buffer(std::size_t{1} << 18U);
    while (const auto count = read(buffer)) {
        SHA256Update(&state, reinterpret_cast<const std::uint8_t*>(buffer.data()), count);
    }
    std::array<char, SHA256_DIGEST_STRING_LENGTH> text{};
    return SHA256End(&state, text.data());
}

std::string digest_of_bytes(std::string_view bytes) {
    std::array<char, SHA256_DIGEST_STRING_LENGTH> text{};
    return SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), text.data());
}

FileVersion FileVersion::of(const std::filesystem::path& file) {
    std::error_code error;
    const auto real = std::filesystem::canonical(file, error);
    if (error) {
        throw std::runtime_error(error.message());
    }
    return {.path = real, .digest = digest_of_file(real)};
}

std::vector<std::string> digests_of_open_files(std::uint64_t size) {
    std::vector<std::string> digests;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        if (entry.is_regular_file(ignored) && entry.file_size(ignored) == size) {
            digests.push_back(digest_of_file(entry.path()));
        }
    }
    return digests;
}

} // namespace pyforcalc::kernel
