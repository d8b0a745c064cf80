#pragma once

#include "platform/supervised.hpp"

namespace pyforcalc::kernel {

// How to start the worker of the extension unpacked at `package`. Throws NoInterpreter.
platform::Launch plan_launch(const std::filesystem::path& package, const std::string& interpreter_setting,
                             std::uint64_t memory_bytes);

} // namespace pyforcalc::kernel
