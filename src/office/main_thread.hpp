#pragma once

#include "office/uno.hpp"

#include <functional>

namespace pyforcalc::calc {

// Our state has no lock of its own. The office holds its one big lock when it calls a function or a listener, and on
// its main thread; a call from another program holds nothing, so it must come through here.
// Waits for `work`, and passes on what it throws.
void run_on_main_thread(const Reference<XComponentContext>& context, const std::function<void()>& work);

// From any thread: runs `work` at the main loop's next turn, under the office's lock. It lets no exception out.
void post_to_main_thread(const Reference<XComponentContext>& context, std::function<void()> work);

} // namespace pyforcalc::calc
