#include "platform/sandbox.hpp"

#include "platform/system.hpp"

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
#if !defined(__LP64__) || !(defined(__x86_64__) || defined(__aarch64__))
    return "the sandbox is made only for 64-bit x86 and Arm processors";
#endif
    if (landlock_version() == 0 && environment_variable("SNAP_NAME") == "libreoffice") {
        return "this LibreOffice is a Snap and can't use Landlock, which takes Linux 5.13 and a snapd of late 2025 or "
               "newer";
    }
    if (landlock_version() == 0) {
        return "this system doesn't offer Landlock, which takes Linux 5.13 or later with landlock in its lsm= list";
    }
    const std::uint32_t action = SECCOMP_RET_ERRNO;
    if (::syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0) {
        return "this system doesn't offer seccomp filters";
    }
    return std::nullopt;
}

std::string describe_sandbox() {
    return "Landlock version " + std::to_string(landlock_version()) + " and seccomp";
}

} // namespace pyforcalc::platform
