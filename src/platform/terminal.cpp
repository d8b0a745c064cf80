#include "platform/terminal.hpp"

#include <clocale>
#include <csignal>
#include <langinfo.h>
#include <string_view>
#include <sys/signalfd.h>
#include <unistd.h>

namespace pyforcalc::platform {

bool standard_error_is_terminal() {
    return ::isatty(STDERR_FILENO) == 1;
}

bool locale_is_utf8() {
    locale_t locale = ::newlocale(LC_ALL_MASK, "", nullptr);
    if (locale == nullptr) {
        return false;
    }
    const bool is_utf8 = std::string_view(::nl_langinfo_l(CODESET, locale)) == "UTF-8";
    ::freelocale(locale);
    return is_utf8;
}

StopSignals::StopSignals() {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            ::sigaddset(&signals, signal);
        }
    }
    signals_ = Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC));
    if (signals_.is_open()) {
        ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    }
}

bool StopSignals::has_come() const {
    return wait_for_any({{.descriptor = &signals_}}, Deadline{}) != 0;
}

void StopSignals::obey() const {
    signalfd_siginfo received{};
    read_some(signals_, std::as_writable_bytes(std::span(&received, 1)));
    const auto signal = static_cast<int>(received.ssi_signo);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::raise(signal);
    // A container's first process survives its own signal.
    ::_exit(128 + signal);
}

void await_standard_input(const StopSignals& signals) {
    if (const Descriptor input(::dup(STDIN_FILENO)); input.is_open()) {
        wait_for_any({{.descriptor = &input}, {.descriptor = &signals.descriptor()}}, Deadline::max());
    }
}

} // namespace pyforcalc::platform
