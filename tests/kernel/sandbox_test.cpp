// Each guard is tried against files, listeners and a process that the test makes, and first without the sandbox.

#include "environment/sandbox_plan.hpp"
#include "kernel/kernel_fixture.hpp"
#include "platform/scratch.hpp"

#include <fstream>

namespace pyforcalc::kernel {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::u16string widened(const std::string& ascii) {
    return {ascii.begin(), ascii.end()};
}

std::string text_of(const Outcome& outcome) {
    const auto text = codec::first_shown(outcome.result).text;
    return {text.begin(), text.end()};
}

// A trusted worker that owns the targets. Its reply is code that names them.
constexpr const char* make_targets = R"(
import ctypes, os, socket, sys
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_ulong(-1))  # lets the control trace it where Yama is on
open('secret', 'w').write('secret')
def listener(family, kind, address):
    made = socket.socket(family, kind)
    made.bind(address)
    if kind == socket.SOCK_STREAM:
        made.listen(99)
    sys.kept = getattr(sys, 'kept', []) + [made]
    return made.getsockname()
folder = os.getcwd()
'import ctypes, fcntl, os, resource, signal, socket, subprocess, sys\n' + ''.join(f'{k} = {v!r}\n' for k, v in dict(
    folder=folder, secret=folder + '/secret', other=os.getpid(),
    tcp=listener(socket.AF_INET, socket.SOCK_STREAM, ('127.0.0.1', 0)),
    udp=listener(socket.AF_INET, socket.SOCK_DGRAM, ('127.0.0.1', 0)),
    local=listener(socket.AF_UNIX, socket.SOCK_STREAM, folder + '/stream'),
    datagrams=listener(socket.AF_UNIX, socket.SOCK_DGRAM, folder + '/datagrams'),
    abstract=listener(socket.AF_UNIX, socket.SOCK_STREAM, '\0' + folder),
).items()) + '''libc = ctypes.CDLL(None, use_errno=True)
def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), 'refused')
'''
)";

struct Attempt {
    const char* name;
    const char* code;
};

constexpr auto attempts = std::to_array<Attempt>({
    {"ReadAFile", "open(secret).read()"},
    {"ListAFolder", "os.listdir(folder)"},
    {"WriteAFile", "open(folder + '/new', 'w')"},
    {"EmptyAFile", "os.truncate(secret, 0)"},
    {"DeleteAFile", "open(secret, 'a'); os.remove(secret)"},
    {"ChangeAMode", "os.chmod(secret, 0o600)"},
    {"ChangeATime", "os.utime(secret)"},
    {"FollowALink", "os.symlink(secret, 'link'); open('link').read()"},
    {"HardLinkAFile", "os.link(secret, 'hard')"},
    {"WatchAFolder", "checked(libc.inotify_add_watch(libc.inotify_init(), folder.encode(), 1))"},
    {"ReadFromAChild", "subprocess.run(['cat', secret], check=True)"},
    {"ReadFromAThread", "from concurrent.futures import *; ThreadPoolExecutor().submit(open, secret).result()"},
    {"Tcp", "socket.create_connection(tcp)"},
    {"Udp", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)"},
    {"Listen", "socket.create_server(('127.0.0.1', 0))"},
    {"LocalSocket", "socket.socket(socket.AF_UNIX).connect(local)"},
    {"AbstractSocket", "socket.socket(socket.AF_UNIX).connect(abstract)"},
    {"DatagramPair", "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagrams)"},
    {"TcpFromAChild", "subprocess.run(['bash', '-c', 'echo >/dev/tcp/%s/%d' % tcp], check=True)"},
    {"Signal", "os.kill(other, signal.SIGWINCH)"},
    {"SignalByDescriptor", "signal.pidfd_send_signal(os.pidfd_open(other), signal.SIGWINCH)"},
    {"SignalOnInput", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)"},
    {"Trace", "checked(libc.ptrace(0x4206, other, 0, 0))"},
    {"ReadItsEnvironment", "open(f'/proc/{other}/environ').read()"},
    {"ReadItsCommand", "open(f'/proc/{other}/cmdline').read()"},
    {"ListProcesses", "os.listdir('/proc')"},
    {"LimitIt", "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))"},
    {"SlowIt", "os.setpriority(os.PRIO_PROCESS, other, 19)"},
    {"ReadOurEnvironment", "os.environ['PYFORCALC_TEST_PACKAGE']"},
});

class SandboxTest : public KernelTest {
protected:
    SandboxTest() { owner.use_access({.is_trusted = true, .folder = folder}); }
    void TearDown() override { platform::remove_scratch(folder); }

    std::string name_targets() { return text_of(owner.run({.code = widened(make_targets)}, settings)); }
    std::filesystem::path scratch() { return text_of(run(u"import os; os.getcwd()")); }

    std::filesystem::path folder = platform::make_scratch();
    Kernel owner{required_variable("PYFORCALC_TEST_PACKAGE")};
};

class Guard : public SandboxTest, public testing::WithParamInterface<Attempt> {};

TEST_P(Guard, FailsInsideAndWorksOutside) {
    const auto targets = name_targets();
    ASSERT_EQ(number(widened(targets + "1")), 1);
    const auto code = widened(targets + GetParam().code + "\nresult = 1");
    EXPECT_THAT(failure(code), testing::ContainsRegex("^(PermissionError|OSError|CalledProcessError|KeyError)"));
    kernel.use_access({.is_trusted = true, .folder = folder});
    EXPECT_EQ(number(code), 1);
}

INSTANTIATE_TEST_SUITE_P(Sandbox, Guard, testing::ValuesIn(attempts),
                         [](const auto& instance) { return instance.param.name; });

// The filter must make up for what the first Landlock can't do.
TEST_F(SandboxTest, TheOldestLandlockIsEnough) {
    const auto targets = name_targets();
    const auto succeeds = [&](const std::string& code, bool sandboxed) {
        platform::Launch launch{.supervisor = required_variable("PYFORCALC_TEST_PACKAGE") + "/pyforcalc-supervisor",
                                .command = {"/usr/bin/python3", "-c", targets + code},
                                .environment = {},
                                .memory_bytes = 1024 * megabyte};
        if (sandboxed) {
            launch.sandbox = {.readable = {"/usr", "/lib", "/lib64", "/etc/ld.so.cache", folder},
                              .scratch = platform::make_scratch(),
                              .scratch_bytes = megabyte,
                              .landlock = 1};
        }
        return platform::Supervised(launch).stop(platform::Clock::now() + std::chrono::seconds(60)).succeeded();
    };
    EXPECT_TRUE(succeeds("open(secret).read(); os.kill(os.getpid(), signal.SIGWINCH)", true));
    for (const char* code : {"os.kill(other, signal.SIGWINCH)", "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
                             "checked(libc.tgkill(other, other, signal.SIGWINCH))"}) {
        EXPECT_FALSE(succeeds(code, true)) << code;
        EXPECT_TRUE(succeeds(code, false)) << code;
    }
}

TEST_F(SandboxTest, ARefusalSaysWhatWasBlockedAndHowToTrust) {
    const auto targets = name_targets();
    EXPECT_THAT(failure(widened(targets + "open(secret)")),
                testing::AllOf(HasSubstr("blocks this use of '" + folder.string()), HasSubstr("pyforcalc trust add")));
    EXPECT_THAT(failure(widened(targets + "socket.create_connection(tcp)")), HasSubstr("blocks the network"));
    EXPECT_THAT(failure(u"open('sales.csv')"), HasSubstr("blocks the files in the workbook's folder"));
    EXPECT_THAT(failure(u"1 / 0"), Not(HasSubstr("sandbox")));
}

TEST_F(SandboxTest, OneWorkbookCannotReachAnothersScratchFolder) {
    ASSERT_EQ(number(u"open('mine', 'w').write('data')"), 4);
    const auto code = widened("len(open('" + (scratch() / "mine").string() + "').read())");
    EXPECT_THAT(message_of(Kernel(required_variable("PYFORCALC_TEST_PACKAGE")).run({.code = code}, settings)),
                HasSubstr("PermissionError"));
    EXPECT_EQ(number(code), 4);
}

TEST_F(SandboxTest, TheScratchFolderGoesWhateverIsInIt) {
    std::ofstream(folder / "kept") << "kept";
    const auto used = scratch();
    ASSERT_EQ(number(widened("import os\nos.symlink('" + folder.string() + "', 'link'); os.mkdir('shut', 0)\n" +
                             "for _ in range(90): os.mkdir('1', 0o300); os.chdir('1')\n1")),
              1);
    kernel.stop();
    EXPECT_FALSE(exists(used));
    EXPECT_TRUE(exists(folder / "kept"));
}

TEST_F(SandboxTest, TheScratchFolderIsLimited) {
    settings.limits.scratch_bytes = 2 * megabyte;
    EXPECT_EQ(number(u"open('fits', 'wb').write(bytes(2**20))"), megabyte);
    for (const auto* code : {u"import os\ntry: open('one', 'wb').write(bytes(2**22))\nfinally: os.remove('one')",
                             u"for n in range(9): open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(30)",
                             u"kept = [tempfile.TemporaryFile() for n in range(9)]\n"
                             u"for file in kept: file.write(bytes(2**20))\ntime.sleep(30)",
                             u"for n in range(3000): os.mkdir('d'); os.chdir('d')\ntime.sleep(30)"}) {
        const auto used = scratch();
        EXPECT_THAT(failure(std::u16string(u"import os, tempfile, time\n") + code), HasSubstr("ScratchMegabytes"));
        kernel.stop();
        EXPECT_FALSE(exists(used));
    }
}

TEST_F(SandboxTest, MemoryIsLimitedOverAllProcessesAndSharedMappings) {
    settings.limits.memory_bytes = 100 * megabyte;
    for (const auto* code : {u"os.fork(); kept = b'x' * 70 * 2**20",
                             u"kept = mmap.mmap(-1, 200 * 2**20)\nfor n in range(200): kept.write(b'x' * 2**20)"}) {
        EXPECT_THAT(failure(std::u16string(u"import mmap, os, time\n") + code + u"\ntime.sleep(30)"),
                    HasSubstr("memory limit of 100 MB"));
    }
}

TEST_F(SandboxTest, ProcessesAreLimited) {
    EXPECT_THAT(failure(u"import os; os.system('for n in $(seq 300); do sleep 30 & done; wait')"),
                HasSubstr("256 processes"));
}

TEST_F(SandboxTest, NoModuleFolderOpensTheHomeFolderOrOtherScratchFolders) {
    const auto home = folder / "home";
    create_directories(home / "project");
    create_directories(folder / "tmp");
    const environment::PythonPlaces python{
        .program = "/usr/bin/python3",
        .user_base = {},
        .user_site = {},
        .prefixes = {home / ".local"},
        .module_folders = {"/", "", ".", home, home / "project/..", home / "project", folder / "tmp"}};
    const auto paths = environment::readable_paths(python, home, folder / "tmp/scratch");
    for (const auto& path : python.module_folders) {
        EXPECT_EQ(std::ranges::count(paths, path), path == home / "project" ? 1 : 0) << path;
    }
    EXPECT_THAT(paths, Not(Contains(home / ".local/share")));
}

} // namespace
} // namespace pyforcalc::kernel
