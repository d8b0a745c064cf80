"""One office process and its profile."""

import contextlib
import functools
import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import uno

from .book import Book
from .paths import BUILD, OFFICE_PROGRAMS, interpreter
from .processes import descendants, is_python, wait_until
from .structs import properties

SETTINGS = "/org.pyforcalc.Settings/"
SECURITY = "/org.openoffice.Office.Common/Security/Scripting/"
RESTART_REQUESTED = 81


def _private_environment(home):
    """Ours, less whatever leads to the user's own files, display, Python or package index."""
    dropped = ("PYFORCALC_", "PYTHON", "XDG_", "LC_", "LANGUAGE", "DISPLAY", "WAYLAND_", "DBUS_", "URE_", "UNO_")
    dropped += ("PIP_", "UV_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return {**kept, "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}


def _profile_option(home):
    return f"-env:UserInstallation={(home / 'profile').as_uri()}"


@functools.cache
def _local_context():
    """This process's UNO context. It must know the extension's types: an unknown one breaks the connection."""
    context = uno.getComponentContext()
    types = context.getByName("/singletons/com.sun.star.reflection.theTypeDescriptionManager")
    types.insert((BUILD / "types.rdb").as_uri())
    return context


def _give_away(folder, user, group):
    for path in (folder, *folder.rglob("*")):
        os.chown(path, user, group, follow_symlinks=False)


def install_into(home, *oxts):
    """Into the profile under `home`, which is made if need be. A version that is there is replaced."""
    packages = [shutil.copy(oxt, home) for oxt in oxts]
    account = {}
    if os.geteuid() == 0:
        # A per-user install is for ordinary users only, so this step runs as one.
        nobody = pwd.getpwnam("nobody")
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        _give_away(home, nobody.pw_uid, nobody.pw_gid)
    # In the other order, the office's first start leaves the extension half registered.
    installs = [["unopkg", "add", "--force", package] for package in packages]
    for program, *arguments in (["soffice", "--headless", "--terminate_after_init"], *installs):
        subprocess.run(
            [OFFICE_PROGRAMS / program, *arguments, _profile_option(home)],
            env=_private_environment(home),
            cwd=home,
            stdin=subprocess.DEVNULL,
            timeout=180,
            check=True,
            **account,
        )
    if account:
        _give_away(home, 0, 0)  # a sandboxed worker of root's can't read another user's folders


def create_profile(target, *oxts):
    """Makes a profile at `target` with these extensions installed, for offices to copy."""
    with tempfile.TemporaryDirectory(prefix="pyforcalc-profile-") as folder:
        install_into(Path(folder), *oxts)
        shutil.copytree(Path(folder) / "profile", target, symlinks=True)
    return target


class Office:
    """An office on a copy of `profile`. Its workers run in Debian's Python until a test says otherwise."""

    def __init__(self, profile, env=None, wrapper=(), has_extension=True, is_headless=True):
        self.profile = profile
        # The space and the umlaut must survive every conversion between URLs and paths.
        self.home = Path(tempfile.mkdtemp(prefix="pyforcalc öffice "))
        shutil.copytree(profile, self.home / "profile", symlinks=True)
        self._env = {**_private_environment(self.home), **(env or {})}
        self._wrapper = wrapper
        self._options = ["--headless"] if is_headless else []
        # GTK hangs now and then if another thread builds a window.
        self._load_options = {"Hidden": True} if is_headless else {"Hidden": True, "OnMainThread": True}
        self._pipe = f"pyforcalc-test-{uuid.uuid4().hex}"
        self._original_settings = {}
        self._log_read = 0
        self._books = []
        self._warm_book = None
        self._launch()
        try:
            self.context = wait_until(self._connect, "the office to accept a connection", seconds=120)
            self.desktop = self.service("com.sun.star.frame.Desktop")
            if has_extension:
                self.keep_setting("Python/Interpreter", interpreter("debian"))
        except BaseException:
            self.stop()
            raise

    def _launch(self):
        # Without the launcher script, so that this process is the office itself.
        command = [OFFICE_PROGRAMS / "soffice.bin", *self._options, "--norestore", "--nologo", "--nodefault"]
        command += [_profile_option(self.home), f"--accept=pipe,name={self._pipe};urp;"]
        with open(self.home / "log", "ab") as log:
            self.process = subprocess.Popen(
                [*self._wrapper, *command],
                env=self._env,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _connect(self):
        if self.process.poll() == RESTART_REQUESTED:
            self._launch()
        assert self.is_running(), f"the office ended with status {self.process.returncode}:\n{self.log()}"
        local = _local_context()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        with contextlib.suppress(uno.getClass("com.sun.star.connection.NoConnectException")):
            return resolver.resolve(self.connection_url())
        return None

    def connection_url(self):
        return f"uno:pipe,name={self._pipe};urp;StarOffice.ComponentContext"

    def is_running(self):
        return self.process.poll() is None

    def log(self):
        return (self.home / "log").read_text(errors="replace")

    def take_new_log(self):
        """What it has logged since the last time."""
        log = self.log()
        new, self._log_read = log[self._log_read :], len(log)
        return new

    def kill(self):
        self.process.kill()
        self.process.wait()

    def kill_as_hung(self):
        """Leaves its threads' stacks in the log, where there is a debugger."""
        if shutil.which("gdb"):
            with open(self.home / "log", "ab") as log:
                command = ["gdb", "-batch", "-ex", "thread apply all bt 40", "-p", str(self.process.pid)]
                subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.DEVNULL)
        self.kill()

    def quit(self):
        """Ends the office as File > Exit does, and returns its exit status."""
        with contextlib.suppress(uno.getClass("com.sun.star.uno.RuntimeException")):  # the bridge may go first
            self.desktop.terminate()
        return self.process.wait(timeout=60)

    def start_again(self):
        """Starts on the same profile, after `quit`."""
        self._books, self._warm_book = [], None
        self._launch()
        self.context = wait_until(self._connect, "the office to accept a connection", seconds=120)
        self.desktop = self.service("com.sun.star.frame.Desktop")

    def stop(self):
        self.kill()
        shutil.rmtree(self.home, ignore_errors=True)

    def service(self, name, *arguments):
        manager = self.context.ServiceManager
        if arguments:
            return manager.createInstanceWithArgumentsAndContext(name, arguments, self.context)
        return manager.createInstanceWithContext(name, self.context)

    def workers(self):
        """The ids of the Python processes under this office."""
        return set(filter(is_python, descendants(self.process.pid)))

    def _setting_node(self, path):
        node, _, name = (path if path.startswith("/") else SETTINGS + path).rpartition("/")
        provider = self.service("com.sun.star.configuration.ConfigurationProvider")
        access = "com.sun.star.configuration.ConfigurationUpdateAccess"
        return provider.createInstanceWithArguments(access, properties(nodepath=node)), name

    def keep_setting(self, path, value):
        node, name = self._setting_node(path)
        if isinstance(value, tuple):
            uno.invoke(node, "setPropertyValue", (name, uno.Any("[]string", value)))
        else:
            node.setPropertyValue(name, value)
        node.commitChanges()

    def setting(self, path):
        node, name = self._setting_node(path)
        return node.getPropertyValue(name)

    def set(self, path, value):
        """Changes one of our settings ("Limits/CellsIn"), or any by its full path, until `reset`."""
        if path not in self._original_settings:
            self._original_settings[path] = self.setting(path)
        self.keep_setting(path, value)

    def _load(self, url, **options):
        return Book(
            self, self.desktop.loadComponentFromURL(url, "_blank", 0, properties(**{**self._load_options, **options}))
        )

    def open(self, path=None, **options):
        """Opens a file, or a new workbook, until `reset`."""
        self._books.append(self._load(Path(path).as_uri() if path else "private:factory/scalc", **options))
        return self._books[-1]

    def open_url(self, url, **options):
        self._books.append(self._load(url, **options))
        return self._books[-1]

    def trust_folder(self, folder):
        """Makes a folder one of LibreOffice's trusted locations, until `reset`."""
        self.set(SECURITY + "SecureURL", (*self.setting(SECURITY + "SecureURL"), Path(folder).as_uri()))

    def open_trusted(self, path):
        """Opens a file, which is first made as an empty workbook if need be, and trusts its folder until `reset`."""
        self.trust_folder(Path(path).parent)
        if not Path(path).exists():
            empty = self.open()
            empty.save_as(path)
            empty.close()
        return self.open(path)

    def warm_book(self):
        """An empty workbook that outlives `reset`, and so keeps its worker and that worker's imports."""
        self._warm_book = self._warm_book or self._load("private:factory/scalc")
        return self._warm_book

    def reset(self):
        while self._books:
            self._books.pop().close()
        if self._warm_book:
            self._warm_book.clear()
        while self._original_settings:
            self.keep_setting(*self._original_settings.popitem())
