#include "environment/trust_digest.hpp"

#include "platform/files.hpp"

#include <array>
#include <sha2.h>

namespace pyforcalc::environment {
namespace {

std::string digest_of_file(const std::filesystem::path& path) {
    const auto file = platform::open_ordinary_file(path);
    return digest_of([&](std::span<std::byte> buffer) { return platform::read_from_file(file, buffer); });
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
    for (const auto& file : platform::own_open_files(size)) {
        digests.push_back(digest_of_file(file));
    }
    return digests;
}

} // namespace pyforcalc::environment
