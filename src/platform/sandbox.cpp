#include "platform/sandbox.hpp"

#include <algorithm>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace pyforcalc::platform {

int landlock_version() {
    return static_cast<int>(
        std::max(0L, ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION)));
}

std::optional<std::string> sandbox_obstacle() {
    if (landlock_version() == 0) {
        return "this system doesn't offer Landlock, which takes Linux 5.13 or later with landlock in its lsm= list";
    }
    const std::uint32_t action = SECCOMP_RET_ERRNO;
    if (::syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0) {
        return "this system doesn't offer seccomp filters";
    }
    return std::nullopt;
}

} // namespace pyforcalc::platform
