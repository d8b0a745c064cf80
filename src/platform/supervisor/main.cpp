// pyforcalc-supervisor [--OPTION VALUE]... MEMORY_BYTES PROGRAM [ARGUMENT...]
//
// Stands between the office and a worker, because a worker stuck in C code cannot notice that the office has died.

#include "platform/descriptor.hpp"
#include "platform/scratch.hpp"
#include "platform/supervised.hpp"
#include "platform/supervisor/confine.hpp"
#include "platform/supervisor/descendants.hpp"
#include "platform/supervisor/watchdog.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

constexpr int cannot_run = 127;

// A lower limit that we were started with stays.
void lower_limit(int resource, rlim_t value) {
    rlimit limit{};
    ::getrlimit(static_cast<__rlimit_resource>(resource), &limit);
    limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
    ::setrlimit(static_cast<__rlimit_resource>(resource), &limit);
}

void enter_sandbox(const Sandbox& sandbox) {
    constexpr rlim_t spare_threads = 2048;
    lower_limit(RLIMIT_FSIZE, sandbox.scratch_bytes);
    lower_limit(RLIMIT_NPROC, count_threads() + spare_threads);
    drop_privileges();
    restrict_files(sandbox);
    restrict_system_calls(sandbox);
}

[[noreturn]] void become_worker(const SupervisorOptions& options) {
    try {
        ::setpgid(0, 0);
        sigset_t none;
        ::sigemptyset(&none);
        ::sigprocmask(SIG_SETMASK, &none, nullptr);
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        // RLIMIT_DATA leaves out address space that allocators reserve and never use; RLIMIT_AS would count it.
        lower_limit(RLIMIT_DATA, options.memory_bytes);
        lower_limit(RLIMIT_CORE, 0);
        if (!options.folder.empty()) {
            std::filesystem::current_path(options.folder);
        }
        if (options.sandbox) {
            enter_sandbox(*options.sandbox);
        }
        ::execv(options.command[0], options.command);
        throw std::system_error(errno, std::generic_category(), std::string("cannot run ") + options.command[0]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        ::_exit(cannot_run);
    }
}

Descriptor redirect_signals() {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGCHLD, SIGTERM, SIGHUP, SIGINT}) {
        ::sigaddset(&signals, signal);
    }
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    return Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC));
}

// Reaps ended orphans, but leaves the worker unreaped so that its id stays ours.
bool worker_has_ended(pid_t worker) {
    while (true) {
        siginfo_t ended{};
        if (::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == worker) {
            return true;
        }
        if (ended.si_pid == 0) {
            return false;
        }
        ::waitpid(ended.si_pid, nullptr, 0);
    }
}

Excess watch(pid_t worker, const Descriptor& control, const Descriptor& signals, Watchdog watchdog) {
    while (true) {
        const auto ready = wait_for_any({{.descriptor = &control}, {.descriptor = &signals}}, watchdog.next_look());
        if ((ready & 1U) != 0) {
            std::byte order{};
            if (read_some(control, std::span(&order, 1)) != 1 || order != supervisor_interrupt_order) {
                return Excess::none;
            }
            ::kill(worker, SIGINT);
        }
        if ((ready & 2U) != 0) {
            signalfd_siginfo signal{};
            read_some(signals, std::as_writable_bytes(std::span(&signal, 1)));
            if (signal.ssi_signo != SIGCHLD || worker_has_ended(worker)) {
                return Excess::none;
            }
        }
        if (const auto excess = Clock::now() >= watchdog.next_look() ? watchdog.look() : Excess::none;
            excess != Excess::none) {
            return excess;
        }
    }
}

void supervise(const SupervisorOptions& options) {
    const Descriptor control(supervisor_control_descriptor);
    ::fcntl(control.get(), F_SETFD, FD_CLOEXEC);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    const auto signals = redirect_signals();
    const pid_t worker = ::fork();
    if (worker < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (worker == 0) {
        become_worker(options);
    }
    // The office learns of the worker's end when the last copy of the stream closes.
    ::close(STDIN_FILENO);
    ::close(STDOUT_FILENO);

    SupervisorReport report{.excess = watch(worker, control, signals, Watchdog(options))};

    ::kill(-worker, SIGKILL);
    ::kill(worker, SIGKILL);
    ::waitpid(worker, &report.wait_status, 0);
    kill_and_reap_descendants();
    send_some(control, std::as_bytes(std::span(&report, 1)));
    if (options.sandbox) {
        remove_scratch(options.sandbox->scratch);
    }
}

} // namespace
} // namespace pyforcalc::platform

int main(int argc, char** argv) {
    using namespace pyforcalc::platform;
    try {
        supervise(SupervisorOptions::parse(std::span(argv, static_cast<std::size_t>(argc)).subspan(1)));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return cannot_run;
    }
}
