#pragma once

#include "chat/server/mcp_session.hpp"

namespace pyforcalc::chat {

// Speaks MCP on standard input and output, until the input ends or `stop` is readable.
void serve_stdio(const ServerOptions& options, OfficeLink& office, const platform::Descriptor& stop);

} // namespace pyforcalc::chat
