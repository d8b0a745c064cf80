"""What the worker needs from the operating system. docs/internals/porting.md lists what a port supplies."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports enum, which doubles the start time.
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HOW_TO_INSTALL_PIP = (
    "On Debian or Ubuntu: sudo apt install python3-pip python3-venv. On Fedora: sudo dnf install python3-pip."
)
TEMPORARY_FOLDER_VARIABLE = "TMPDIR"


def on_interrupt(handler: Callable[[int, object], None]) -> None:
    """The host interrupts a call by a signal. A cell may have set a handler of its own."""
    if _signal.getsignal(_signal.SIGINT) is not handler:
        _signal.signal(_signal.SIGINT, handler)
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])


def in_forked_children(work: Callable[[], None]) -> None:
    os.register_at_fork(after_in_child=work)


def has_input_within(descriptor: int, seconds: float) -> bool:
    import select

    return bool(select.select([descriptor], [], [], seconds)[0])


def end_with_all_children() -> None:
    os.killpg(0, _signal.SIGKILL)


def library_folders() -> list[str]:
    """Those that the loader has been told to search."""
    return os.environ.get("LD_LIBRARY_PATH", "").split(":")


def settings_folders() -> tuple[list[str], str, str]:
    """Those that the desktop has for everyone, the system's, and the user's."""
    shared = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    return shared, "/etc", os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
