#include "platform/spawn.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (auto& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

Exit Exit::from_wait_status(int status) {
    return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.code = WEXITSTATUS(status)};
}

std::string Exit::describe() const {
    if (signal == 0) {
        return "exited with status " + std::to_string(code);
    }
    const char* name = ::sigabbrev_np(signal);
    if (name == nullptr) {
        return "was killed by signal " + std::to_string(signal);
    }
    return std::string("was killed by SIG") + name + " (" + ::sigdescr_np(signal) + ")";
}

Process::Process(const SpawnOptions& options) {
    auto command = options.command;
    auto environment = options.environment.value_or(std::vector<std::string>{});
    const auto argv = null_terminated(command);
    const auto envp = null_terminated(environment);
    const std::string failure = "cannot start " + command.at(0);

    auto sources = options.descriptors;
    sources.resize(std::max<std::size_t>(sources.size(), 3));
    const int count = static_cast<int>(sources.size());
    // Copies above the targets, so that placing one descriptor never closes the source of the next.
    std::vector<Descriptor> copies;
    for (const auto* source : sources) {
        copies.emplace_back(source != nullptr ? ::fcntl(source->get(), F_DUPFD_CLOEXEC, count) : -1);
        if (source != nullptr && !copies.back().is_open()) {
            throw std::system_error(errno, std::generic_category(), failure);
        }
    }

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    int target = 0;
    for (const auto& copy : copies) {
        if (copy.is_open()) {
            ::posix_spawn_file_actions_adddup2(&actions, copy.get(), target++);
        } else {
            ::posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
        }
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, count);

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error =
        ::posix_spawn(&id_, argv[0], &actions, &attributes, argv.data(), options.environment ? envp.data() : environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), failure);
    }
}

Process::~Process() {
    kill_group();
    wait(Clock::now() + std::chrono::seconds(2));
}

std::optional<Exit> Process::wait(Deadline deadline) {
    std::chrono::microseconds pause(100);
    while (!exit_) {
        int status = 0;
        // ECHILD means that the host program reaps children by itself: ended, status unknown.
        if (::waitpid(id_, &status, WNOHANG) != 0) {
            exit_ = Exit::from_wait_status(status);
        } else if (Clock::now() >= deadline) {
            break;
        } else {
            std::this_thread::sleep_for(pause);
            pause = std::min(pause * 2, std::chrono::microseconds(10'000));
        }
    }
    return exit_;
}

void Process::kill_group() {
    // Once reaped, the id may belong to someone else.
    if (!exit_) {
        ::kill(-id_, SIGKILL);
    }
}

} // namespace pyforcalc::platform
