#include "platform/supervisor/descendants.hpp"

#include "platform/process_tree.hpp"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace pyforcalc::platform {

std::vector<int> list_descendants() {
    return descendants_of(::getpid());
}

void kill_and_reap_descendants() {
    while (true) {
        const auto reaped = ::waitpid(-1, nullptr, WNOHANG | __WALL);
        if (reaped < 0) {
            return;
        }
        if (reaped == 0) {
            for (const int id : list_descendants()) {
                ::kill(-id, SIGKILL);
                ::kill(id, SIGKILL);
            }
            ::usleep(1000);
        }
    }
}

} // namespace pyforcalc::platform
