// Landlock covers the contents of files. This filter covers the rest: sockets, other processes, the metadata of
// files, and every system call that computing has no need of.

#include "platform/supervisor/confine.hpp"

#include <cerrno>
#include <fcntl.h>
#include <initializer_list>
#include <memory>
#include <sched.h>
#include <seccomp.h>
#include <string_view>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

constexpr std::string_view allowed_calls =
    // Memory
    "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock mbind get_mempolicy set_mempolicy membarrier "
    // Descriptors
    "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3 "
    "pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate fadvise64 readahead flock getdents getdents64 "
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd "
    "eventfd2 timerfd_create timerfd_settime timerfd_gettime signalfd signalfd4 "
    // Pairs of sockets, which are all that there can be
    "sendto recvfrom shutdown getsockname getpeername getsockopt "
    // Paths
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getcwd chdir "
    "fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat umask creat "
    // Its own processes and threads
    "fork vfork execve exit exit_group wait4 waitid set_tid_address set_robust_list rseq arch_prctl futex futex_waitv "
    "sched_yield sched_getaffinity sched_get_priority_max sched_get_priority_min getcpu setsid setpgid getpgrp "
    "getpid gettid getppid getuid geteuid getgid getegid getgroups getresuid getresgid getrlimit setrlimit getrusage "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall "
    // Time and the machine
    "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times pause alarm getitimer setitimer "
    "timer_create timer_settime timer_gettime timer_getoverrun timer_delete uname sysinfo getrandom ";

// These get "Permission denied". Any other gets "not implemented", which makes libraries fall back to older calls.
constexpr std::string_view denied_calls =
    "socket connect bind listen accept accept4 ptrace process_vm_readv process_vm_writev chmod fchmod fchmodat chown "
    "fchown lchown fchownat utime utimes utimensat futimesat truncate mknod mknodat setpriority unshare setns mount "
    "chroot setuid setgid shmget shmat semget msgget ";

class CallFilter {
public:
    void add(std::uint32_t action, std::string_view names, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        while (!names.empty()) {
            const auto name = names.substr(0, names.find(' '));
            names.remove_prefix(std::min(names.size(), name.size() + 1));
            // Negative if this architecture has no such call.
            if (const int number = ::seccomp_syscall_resolve_name(std::string(name).c_str()); number >= 0) {
                require(::seccomp_rule_add_array(context_.get(), action, number,
                                                 static_cast<unsigned>(conditions.size()), conditions.begin()));
            }
        }
    }

    // Of arguments that are ints, the kernel reads only the low half.
    void allow_if(std::string_view names, unsigned argument, std::initializer_list<long> values) {
        for (const long value : values) {
            add(SCMP_ACT_ALLOW, names, {masked(argument, UINT32_MAX, static_cast<std::uint32_t>(value))});
        }
    }

    static scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
        return {.arg = argument, .op = SCMP_CMP_MASKED_EQ, .datum_a = mask, .datum_b = value};
    }

    void load() { require(::seccomp_load(context_.get())); }

private:
    static void require(int result) {
        if (result < 0) {
            throw std::system_error(-result, std::generic_category(), "cannot set up the sandbox: seccomp");
        }
    }

    std::unique_ptr<void, void (*)(void*)> context_{::seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), ::seccomp_release};
};

// Before version 3, Landlock lets a file that may only be read be emptied with O_TRUNC.
void allow_opening(CallFilter& filter) {
    for (const auto& [name, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
        filter.add(SCMP_ACT_ALLOW, name, {CallFilter::masked(flags, O_TRUNC, 0)});
        for (const int writing : {O_WRONLY, O_RDWR}) {
            filter.add(SCMP_ACT_ALLOW, name, {CallFilter::masked(flags, O_ACCMODE | O_TRUNC, writing | O_TRUNC)});
        }
    }
}

// From version 6, Landlock keeps signals inside the sandbox. Before it, they can go only to the worker and its group.
void allow_signals(CallFilter& filter, int landlock) {
    if (landlock >= 6) {
        filter.add(SCMP_ACT_ALLOW, "kill tgkill");
    } else {
        filter.allow_if("kill", 0, {::getpid(), -::getpid()});
        filter.allow_if("tgkill", 0, {::getpid()});
    }
}

} // namespace

void restrict_system_calls(const Sandbox& sandbox) {
    CallFilter filter;
    filter.add(SCMP_ACT_ALLOW, allowed_calls);
    filter.add(SCMP_ACT_ERRNO(EACCES), denied_calls);
    allow_opening(filter);
    allow_signals(filter, sandbox.landlock);

    constexpr std::uint64_t namespaces =
        CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    filter.add(SCMP_ACT_ALLOW, "clone", {CallFilter::masked(0, namespaces, 0)});
    // A connected stream reaches only its other end; a datagram socket could send to any address.
    constexpr std::uint64_t socket_type_mask = 0xF;
    filter.add(SCMP_ACT_ALLOW, "socketpair",
               {CallFilter::masked(0, UINT32_MAX, AF_UNIX), CallFilter::masked(1, socket_type_mask, SOCK_STREAM)});
    filter.allow_if("prlimit64 sched_setaffinity sched_getparam sched_getscheduler getpgid getsid", 0, {0});
    filter.allow_if("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_CAPBSET_READ});
    filter.allow_if("ioctl", 1, {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS, TIOCGWINSZ});
    filter.allow_if("fcntl", 1,
                    {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW});
    filter.load();
}

} // namespace pyforcalc::platform
