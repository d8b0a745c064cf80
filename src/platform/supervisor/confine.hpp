#pragma once

#include "platform/sandbox.hpp"

namespace pyforcalc::platform {

// Each binds the calling process, which must have one thread, and all that it starts. They throw std::system_error.
void drop_privileges();
void restrict_files(const Sandbox& sandbox);
void restrict_system_calls(const Sandbox& sandbox);

} // namespace pyforcalc::platform
