#pragma once

#include "office/uno.hpp"
#include "platform/line_channel.hpp"

#include <memory>

namespace pyforcalc::chat {

// Serves office_protocol.hpp on a thread of its own, until the channel ends or `stop` is readable. A call that is
// running then is cancelled. The thread holds `stop` for as long as it runs.
void serve_connection(const calc::Reference<calc::XComponentContext>& context, platform::LineChannel channel,
                      std::shared_ptr<const platform::Descriptor> stop);

} // namespace pyforcalc::chat
