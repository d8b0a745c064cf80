#pragma once

// The worker checks these too, sooner; but it runs other people's code.

#include "codec/messages.hpp"
#include "kernel/settings.hpp"

namespace pyforcalc::kernel {

// No reply within the limits takes more bytes than this.
std::uint64_t largest_reply(const codec::Configuration& configuration);

// Throws Refusal, before Calc spends memory on the result.
void check_result(const codec::Result& result, const Limits& limits);

void cut_to_limit(std::string& text, const Limits& limits);

} // namespace pyforcalc::kernel
