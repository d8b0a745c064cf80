#pragma once

#include "office/uno.hpp"

namespace pyforcalc::chat {

// From now on this office takes connections from its user whenever the setting Chat/Enabled is on. Call it once.
void follow_chat_setting(const calc::Reference<calc::XComponentContext>& context);

} // namespace pyforcalc::chat
