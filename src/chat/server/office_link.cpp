#include "chat/server/office_link.hpp"

#include "chat/office_protocol.hpp"
#include "platform/local_socket.hpp"

namespace pyforcalc::chat {

platform::LineChannel& LiveOffice::open(const platform::Descriptor& /*stop*/) {
    auto connection = platform::connect_to_own_user(office_protocol::socket_in(user_profile_));
    if (!connection) {
        throw std::runtime_error(
            "No LibreOffice is serving chat tools. Ask the user to open the workbook in LibreOffice Calc and to switch "
            "on Python for Calc's setting Chat/Enabled (Tools > Options > Python for Calc > Assistant). Then call "
            "again. The profile that was tried is " +
            user_profile_.string());
    }
    return channel_.emplace(std::move(*connection));
}

std::string LiveOffice::explain_loss() {
    return "LibreOffice ended, or its chat tools were switched off, during a call, which may or may not have taken "
           "effect. If it ended, unsaved edits may be gone. Read the workbook again before you go on.";
}

} // namespace pyforcalc::chat
