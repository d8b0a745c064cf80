#pragma once

#include "platform/descriptor.hpp"

namespace pyforcalc::platform {

bool standard_error_is_terminal();

// Whether the locale that the environment names is installed and uses UTF-8.
bool locale_is_utf8();

// Turns Ctrl+C, SIGTERM and SIGHUP into something to wait for, so that a program can tidy up first. Signals that the
// parent chose to ignore stay ignored. Make it before any other thread, and never inside the office.
class StopSignals {
public:
    StopSignals();

    // Readable once a signal has come.
    [[nodiscard]] const Descriptor& descriptor() const { return signals_; }
    [[nodiscard]] bool has_come() const;
    // Ends the process as that signal would have.
    [[noreturn]] void obey() const;

private:
    Descriptor signals_;
};

// Returns once standard input can be read or has ended, or a signal has come.
void await_standard_input(const StopSignals& signals);

} // namespace pyforcalc::platform
