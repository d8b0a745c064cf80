#include "platform/descriptor.hpp"
#include "platform/supervisor/confine.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

namespace pyforcalc::platform {
namespace {

// Older headers lack these.
constexpr std::uint64_t may_refer = 1U << 13U;         // version 2
constexpr std::uint64_t may_truncate = 1U << 14U;      // version 3
constexpr std::uint64_t may_ioctl_device = 1U << 15U;  // version 5
constexpr std::uint64_t scope_sockets_and_signals = 3; // version 6

struct RulesetAttributes {
    std::uint64_t handled_files = 0;
    std::uint64_t handled_network = 0;
    std::uint64_t scoped = 0;
};

constexpr std::uint64_t may_read = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t may_write = LANDLOCK_ACCESS_FS_WRITE_FILE | may_truncate;
constexpr std::uint64_t may_use_scratch = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | may_write |
                                          LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                          LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                          LANDLOCK_ACCESS_FS_REMOVE_DIR | may_refer;

std::uint64_t rights_known_to(int version) {
    return (may_refer - 1) | (version >= 2 ? may_refer : 0) | (version >= 3 ? may_truncate : 0) |
           (version >= 5 ? may_ioctl_device : 0);
}

void require_success(long result, const char* step) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), std::string("cannot set up the sandbox: ") + step);
    }
}

// A path that can't be opened stays forbidden.
void grant(const Descriptor& ruleset, const std::filesystem::path& path, std::uint64_t rights) {
    const Descriptor target(::open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status{};
    if (!target.is_open() || ::fstat(target.get(), &status) != 0) {
        return;
    }
    const landlock_path_beneath_attr rule{.allowed_access =
                                              S_ISDIR(status.st_mode) ? rights : rights & (may_read | may_write),
                                          .parent_fd = target.get()};
    require_success(::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
                    path.c_str());
}

} // namespace

// With no new privileges, even root gets no capability back by starting a program.
void drop_privileges() {
    require_success(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no new privileges");
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    require_success(::syscall(SYS_capset, &header, none.data()), "capabilities");
}

void restrict_files(const Sandbox& sandbox) {
    const auto known = rights_known_to(sandbox.landlock);
    const RulesetAttributes attributes{.handled_files = known,
                                       .scoped = sandbox.landlock >= 6 ? scope_sockets_and_signals : 0};
    const Descriptor ruleset(
        static_cast<int>(::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
    require_success(ruleset.get(), "Landlock");
    for (const auto& path : sandbox.readable) {
        grant(ruleset, path, may_read | LANDLOCK_ACCESS_FS_READ_DIR);
    }
    grant(ruleset, "/dev/null", (may_read | may_write) & known);
    grant(ruleset, sandbox.scratch, may_use_scratch & known);
    require_success(::syscall(SYS_landlock_restrict_self, ruleset.get(), 0), "Landlock");
}

} // namespace pyforcalc::platform
