#pragma once

#include "calc/uno.hpp"

#include <filesystem>

// How an MCP client finds the command inside the extension, whose folder changes with each update.
namespace pyforcalc::chat {

// The profile's `user` folder.
std::filesystem::path user_profile_of(const calc::Reference<calc::XComponentContext>& context);

// Points a link in the profile at the command, and returns the link.
std::filesystem::path link_command(const calc::Reference<calc::XComponentContext>& context);

// JSON to paste into a client's settings, for the workbooks that are open in this office.
std::string client_configuration(const calc::Reference<calc::XComponentContext>& context);

} // namespace pyforcalc::chat
