#pragma once

#include "platform/descriptor.hpp"

#include <filesystem>
#include <optional>

// Unix sockets between the processes of one user. A path may be of any length. Errors are std::system_error.
namespace pyforcalc::platform {

// Makes the socket's folder private to this user, and replaces a socket that is there.
Descriptor listen_privately(const std::filesystem::path& socket);

// Nothing if nobody is waiting, or if it is another user.
std::optional<Descriptor> accept_own_user(const Descriptor& listener);

// Nothing if nobody listens there. Throws if another user does.
std::optional<Descriptor> connect_to_own_user(const std::filesystem::path& socket);

// Deletes the names of the local sockets that this process has bound, where they contain `part`.
void unlink_own_sockets(std::string_view part);

} // namespace pyforcalc::platform
