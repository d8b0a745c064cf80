#include "chat/service/client_setup.hpp"

#include "calc/strings.hpp"
#include "calc/trust_source.hpp"
#include "chat/tools/tool.hpp"
#include "platform/files.hpp"
#include "platform/system.hpp"

#include <com/sun/star/util/XStringSubstitution.hpp>

namespace pyforcalc::chat {
namespace {

calc::OUString user_profile_url(const calc::Reference<calc::XComponentContext>& context) {
    return calc::create<calc::css::util::XStringSubstitution>(context, "com.sun.star.util.PathSubstitution")
        ->getSubstituteVariableValue("$(user)");
}

} // namespace

std::filesystem::path user_profile_of(const calc::Reference<calc::XComponentContext>& context) {
    if (auto path = calc::local_path(user_profile_url(context))) {
        return *std::move(path);
    }
    throw std::runtime_error("LibreOffice's profile is not a local folder");
}

std::filesystem::path link_command(const calc::Reference<calc::XComponentContext>& context) {
    namespace fs = std::filesystem;
    const auto command = platform::own_binary().parent_path() / "pyforcalc";
    auto link = user_profile_of(context) / "pyforcalc/pyforcalc";
    std::error_code ignored;
    if (fs::read_symlink(link, ignored) != command) {
        fs::create_directories(link.parent_path());
        fs::remove(link);
        fs::create_symlink(command, link);
    }
    return link;
}

std::string client_configuration(const calc::Reference<calc::XComponentContext>& context) {
    const auto profile = calc::to_utf8(user_profile_url(context));
    // Clients pass on little of the environment, so the command is told which office and profile are meant.
    const Json server{{"command", link_command(context).string()},
                      {"args", Json::array({"mcp"})},
                      {"env",
                       {{"PYFORCALC_OFFICE", platform::own_program().parent_path().parent_path().string()},
                        {"UserInstallation", profile.substr(0, profile.rfind("/user"))}}}};
    return Json{{"mcpServers", {{"calc", server}}}}.dump(2, ' ', false, Json::error_handler_t::replace);
}

} // namespace pyforcalc::chat
