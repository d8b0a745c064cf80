#pragma once

#include "office/uno.hpp"
#include "platform/line_channel.hpp"

namespace pyforcalc::calc {

// Whether the command started this office.
bool is_private_office();

// Serves protocol.hpp on this thread, the first time that it is called in a private office. Returns the channel
// if the command hands it over.
std::optional<platform::LineChannel> serve_batch(const Reference<XComponentContext>& context);

} // namespace pyforcalc::calc
