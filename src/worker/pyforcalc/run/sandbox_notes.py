"""In the sandbox, a search for files finds nothing and a database opens empty, with no error. This leaves a note."""

from __future__ import annotations

import os
import sys

from pyforcalc.notes import note
from pyforcalc.run.sandbox_hint import HOW_TO_TRUST, opened_empty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_EVENTS = frozenset(
    ("glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob", "os.listdir", "os.scandir", "os.walk", "sqlite3.connect")
)
_GO_BETWEENS = ("glob", "pathlib", "os")


class _Watch:
    def __init__(self) -> None:
        self.is_installed = False
        self.writes_databases = False
        self._is_looking = False

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and not self._is_looking and _is_from_user(sys._getframe(1)):
            self._is_looking = True
            try:
                self._look(event, arguments)
            except (OSError, TypeError, ValueError, NotImplementedError):
                pass  # The code's own call fails too, and says why.
            finally:
                self._is_looking = False

    def _look(self, event: str, arguments: tuple[Any, ...]) -> None:
        blocked = f"The sandbox blocks the files in the workbook's folder. {HOW_TO_TRUST}"
        if event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            path = name.removeprefix("file:").partition("?")[0]
            is_file = path not in ("", ":memory:") and "mode=memory" not in name and not os.path.isabs(path)
            if is_file and not self.writes_databases and not (os.path.exists(path) and os.path.getsize(path)):
                opened_empty.add(path)
                note(f"sqlite3 opened {path!r} as a new, empty database. {blocked}")
        elif event.startswith("os."):
            folder = "." if arguments[0] is None else os.fsdecode(arguments[0])
            is_direct = _is_users(sys._getframe(2)) or event == "os.walk"
            if is_direct and os.path.abspath(folder) == os.getcwd() and _is_bare(folder):
                note(f"The working folder has no files. {blocked}")
        elif (pattern := _pattern_without_matches(event, arguments)) is not None:
            note(f"No file matches {pattern!r}. {blocked}")


_watch = _Watch()


def watch_for_missing_files(source: str) -> None:
    """Python can't remove the hook, and it slows every call a little, so only code with a sign of need installs it."""
    if os.environ.get("PYFORCALC_SANDBOX") != "1":
        return
    _watch.writes_databases |= "to_sql" in source or "create table" in source.lower()
    if not _watch.is_installed:
        _watch.is_installed = True
        sys.addaudithook(_watch)


def _pattern_without_matches(event: str, arguments: tuple[Any, ...]) -> str | None:
    if event == "glob.glob":
        pattern, is_recursive = arguments
        matches = sys.modules["glob"].iglob(pattern, recursive=is_recursive)
    else:
        folder, pattern = arguments
        matches = getattr(folder, event.rpartition(".")[2])(pattern)
    return None if next(matches, None) else os.fsdecode(pattern)


def _is_bare(folder: str) -> bool:
    """Libraries keep their caches in hidden folders there."""
    return all(name.startswith(".") for name in os.listdir(folder))


def _is_from_user(frame: FrameType | None) -> bool:
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in _GO_BETWEENS:
        frame = frame.f_back
    return frame is not None and _is_users(frame)


def _is_users(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(("<cell", "<initialization script"))
