#include "platform/local_socket.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <system_error>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

[[noreturn]] void fail_at_socket(const char* action, const std::filesystem::path& socket, int error) {
    throw std::system_error(error, std::generic_category(), action + socket.string());
}

Descriptor open_folder_of(const std::filesystem::path& socket) {
    return Descriptor(::open(socket.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// An address holds only 107 bytes, so it goes by way of the open folder.
sockaddr_un address_in(const Descriptor& folder, const std::filesystem::path& socket) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    const auto path = "/proc/self/fd/" + std::to_string(folder.get()) + "/" + socket.filename().string();
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return address;
}

Descriptor new_local_socket() {
    return Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

bool is_peer_own_user(const Descriptor& connection) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
}

} // namespace

Descriptor listen_privately(const std::filesystem::path& socket) {
    std::filesystem::create_directories(socket.parent_path());
    const auto folder = open_folder_of(socket);
    if (!folder.is_open() || ::fchmod(folder.get(), S_IRWXU) != 0) {
        fail_at_socket("cannot make a private folder for ", socket, errno);
    }
    const auto address = address_in(folder, socket);
    ::unlink(address.sun_path);
    auto listener = new_local_socket();
    if (!listener.is_open() ||
        ::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::chmod(address.sun_path, S_IRUSR | S_IWUSR) != 0 || ::listen(listener.get(), SOMAXCONN) != 0) {
        fail_at_socket("cannot listen at ", socket, errno);
    }
    return listener;
}

std::optional<Descriptor> accept_own_user(const Descriptor& listener) {
    Descriptor connection(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!connection.is_open() || !is_peer_own_user(connection)) {
        return std::nullopt;
    }
    return connection;
}

std::optional<Descriptor> connect_to_own_user(const std::filesystem::path& socket) {
    auto connection = new_local_socket();
    const auto folder = open_folder_of(socket);
    const auto address = address_in(folder, socket);
    if (!folder.is_open() ||
        ::connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        if (errno == ENOENT || errno == ECONNREFUSED) {
            return std::nullopt;
        }
        fail_at_socket("cannot connect to ", socket, errno);
    }
    if (!is_peer_own_user(connection)) {
        fail_at_socket("another user listens at ", socket, EACCES);
    }
    return connection;
}

void unlink_own_sockets(std::string_view part) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        const auto number = static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        sockaddr_un address{};
        socklen_t size = sizeof address;
        if (::getsockname(number, reinterpret_cast<sockaddr*>(&address), &size) == 0 && address.sun_family == AF_UNIX) {
            const std::string name(address.sun_path, ::strnlen(address.sun_path, sizeof address.sun_path));
            if (name.find(part) != std::string::npos) {
                ::unlink(name.c_str());
            }
        }
    }
}

} // namespace pyforcalc::platform
