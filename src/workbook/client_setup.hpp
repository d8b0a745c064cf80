#pragma once

#include "office/uno.hpp"

#include <filesystem>
#include <map>

// How an MCP client finds the command inside the extension, whose folder changes with each update.
namespace pyforcalc::calc {

// The profile's `user` folder.
std::filesystem::path user_profile_of(const Reference<XComponentContext>& context);
// The same, but the user's own for a private office, whose profile is thrown away.
std::filesystem::path lasting_profile_of(const Reference<XComponentContext>& context);

// Points a link in the profile at the command, and returns the link.
std::filesystem::path link_command(const Reference<XComponentContext>& context);
// The same, but only if there is a link already.
void mend_command_link(const Reference<XComponentContext>& context);

// The environment variables that tell the command which office and profile are meant.
std::map<std::string, std::string> variables_for_command(const Reference<XComponentContext>& context);

// JSON to paste into a client's settings, for the workbooks that are open in this office.
std::string client_configuration(const Reference<XComponentContext>& context);

} // namespace pyforcalc::calc
