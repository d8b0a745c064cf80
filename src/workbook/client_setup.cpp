#include "workbook/client_setup.hpp"

#include "environment/user_profile.hpp"
#include "office/strings.hpp"
#include "office/trust/source.hpp"
#include "platform/system.hpp"

#include <com/sun/star/util/XStringSubstitution.hpp>
#include <rtl/bootstrap.hxx>

#include <nlohmann/json.hpp>

namespace pyforcalc::calc {
namespace {

constexpr const char* command_link = "pyforcalc/pyforcalc";

OUString user_profile_url(const Reference<XComponentContext>& context) {
    return create<css::util::XStringSubstitution>(context, "com.sun.star.util.PathSubstitution")
        ->getSubstituteVariableValue("$(user)");
}

} // namespace

std::filesystem::path user_profile_of(const Reference<XComponentContext>& context) {
    if (auto path = local_path(user_profile_url(context))) {
        return *std::move(path);
    }
    throw std::runtime_error("LibreOffice's profile is not a local folder");
}

std::filesystem::path lasting_profile_of(const Reference<XComponentContext>& context) {
    OUString users_profile;
    rtl::Bootstrap::get(from_utf8(environment::user_profile_variable), users_profile);
    return local_path(users_profile).value_or(user_profile_of(context));
}

void mend_command_link(const Reference<XComponentContext>& context) {
    if (is_symlink(user_profile_of(context) / command_link)) {
        link_command(context);
    }
}

std::filesystem::path link_command(const Reference<XComponentContext>& context) {
    namespace fs = std::filesystem;
    const auto command = platform::own_binary().parent_path() / "pyforcalc";
    auto link = user_profile_of(context) / command_link;
    std::error_code ignored;
    if (fs::read_symlink(link, ignored) != command) {
        fs::create_directories(link.parent_path());
        fs::remove(link);
        fs::create_symlink(command, link);
    }
    return link;
}

std::map<std::string, std::string> variables_for_command(const Reference<XComponentContext>& context) {
    const auto profile = to_utf8(user_profile_url(context));
    return {{"PYFORCALC_OFFICE", platform::own_program().parent_path().parent_path().string()},
            {"UserInstallation", profile.substr(0, profile.rfind("/user"))}};
}

std::string client_configuration(const Reference<XComponentContext>& context) {
    using Json = nlohmann::ordered_json;
    const Json server{{"command", link_command(context).string()},
                      {"args", Json::array({"mcp"})},
                      {"env", variables_for_command(context)}};
    return Json{{"mcpServers", {{"calc", server}}}}.dump(2, ' ', false, Json::error_handler_t::replace);
}

} // namespace pyforcalc::calc
