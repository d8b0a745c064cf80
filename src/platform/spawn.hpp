#pragma once

#include "platform/descriptor.hpp"

#include <optional>
#include <string>
#include <vector>

namespace pyforcalc::platform {

struct Exit {
    int code = 0;   // meaningful when `signal` is 0
    int signal = 0; // the signal that killed the process

    static Exit from_wait_status(int status);
    [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
    // "exited with status 3", "was killed by SIGSEGV (Segmentation fault)"
    [[nodiscard]] std::string describe() const;
};

struct SpawnOptions {
    std::vector<std::string> command;                    // the program's path, then its arguments; no shell, no PATH
    std::optional<std::vector<std::string>> environment; // NAME=value; ours if absent
    // The child's descriptors 0, 1, 2, ...; a null or missing standard one is /dev/null. It inherits no others.
    std::vector<const Descriptor*> descriptors;
};

// A child in a session of its own, with default signal handling. Killed with its group if still running at the end.
class Process {
public:
    explicit Process(const SpawnOptions& options); // throws std::system_error
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    Process(Process&&) = delete;
    Process& operator=(Process&&) = delete;
    ~Process();

    [[nodiscard]] int id() const { return id_; }
    // Nothing if it is still running at the deadline.
    std::optional<Exit> wait(Deadline deadline);
    void kill_group();

private:
    int id_ = -1;
    std::optional<Exit> exit_;
};

} // namespace pyforcalc::platform
