// pyforcalc-supervisor MEMORY_BYTES PROGRAM [ARGUMENT...]
//
// Stands between the office and a worker, because a worker stuck in C code cannot notice that the office has died.

#include "platform/descriptor.hpp"
#include "platform/supervised.hpp"
#include "platform/supervisor/descendants.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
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

[[noreturn]] void become_worker(rlim_t memory_bytes, char** command) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    // RLIMIT_DATA leaves out address space that allocators reserve and never use; RLIMIT_AS would count it.
    const rlimit memory{.rlim_cur = memory_bytes, .rlim_max = memory_bytes};
    const rlimit no_core_file{.rlim_cur = 0, .rlim_max = 0};
    ::setrlimit(RLIMIT_DATA, &memory);
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    ::execv(command[0], command);
    std::fprintf(stderr, "cannot run %s: %s\n", command[0], std::strerror(errno));
    ::_exit(cannot_run);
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

void watch(pid_t worker, const Descriptor& control, const Descriptor& signals) {
    while (true) {
        const auto ready = wait_for_any({{.descriptor = &control}, {.descriptor = &signals}}, Deadline::max());
        if ((ready & 1U) != 0) {
            std::byte order{};
            if (read_some(control, std::span(&order, 1)) != 1 || order != supervisor_interrupt_order) {
                return;
            }
            ::kill(worker, SIGINT);
        }
        if ((ready & 2U) != 0) {
            signalfd_siginfo signal{};
            read_some(signals, std::as_writable_bytes(std::span(&signal, 1)));
            if (signal.ssi_signo != SIGCHLD || worker_has_ended(worker)) {
                return;
            }
        }
    }
}

void supervise(rlim_t memory_bytes, char** command) {
    const Descriptor control(supervisor_control_descriptor);
    ::fcntl(control.get(), F_SETFD, FD_CLOEXEC);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    const auto signals = redirect_signals();
    const pid_t worker = ::fork();
    if (worker < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (worker == 0) {
        become_worker(memory_bytes, command);
    }
    // The office learns of the worker's end when the last copy of the stream closes.
    ::close(STDIN_FILENO);
    ::close(STDOUT_FILENO);

    watch(worker, control, signals);

    ::kill(-worker, SIGKILL);
    ::kill(worker, SIGKILL);
    int status = 0;
    ::waitpid(worker, &status, 0);
    kill_descendants();
    send_some(control, std::as_bytes(std::span(&status, 1)));
}

} // namespace
} // namespace pyforcalc::platform

int main(int argc, char** argv) {
    if (argc < 3) {
        std::fputs("This program is started by the Python for Calc extension.\n", stderr);
        return pyforcalc::platform::cannot_run;
    }
    try {
        pyforcalc::platform::supervise(std::strtoull(argv[1], nullptr, 10), argv + 2);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return pyforcalc::platform::cannot_run;
    }
}
