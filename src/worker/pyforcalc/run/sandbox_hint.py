"""Explains a failure that the sandbox caused. The kernel enforces the sandbox; this only finds words for it."""

from __future__ import annotations

import errno
import os

HOW_TO_TRUST = (
    "To allow it, trust the workbook: choose Python > Trust This Workbook, or run `pyforcalc trust add FILE`."
)
_REFUSALS = (errno.EACCES, errno.EPERM, errno.ENOSYS)
_NETWORK_MODULES = ("socket", "asyncio")
_LONGEST_CHAIN = 20
# Libraries written in C or Rust report a refusal in words alone.
_WORDS = (
    "Permission denied",
    "unable to open database file",
    "could not translate host name",
    "could not create socket",
)

# The files that sqlite3 made because it didn't find them. `sandbox_notes` adds to it.
opened_empty: set[str] = set()


def sandbox_hint(error: BaseException) -> str:
    """Empty outside the sandbox, and for a failure that has nothing to do with it."""
    if os.environ.get("PYFORCALC_SANDBOX") != "1":
        return ""
    causes = [error]
    while len(causes) < _LONGEST_CHAIN and (cause := causes[-1].__cause__ or causes[-1].__context__):
        causes.append(cause)
    if any(isinstance(cause, OSError) and cause.errno == errno.EFBIG for cause in causes):
        return "The file is past the scratch folder's limit (setting ScratchMegabytes)."
    blocked = next(filter(None, map(_blocked_by, reversed(causes))), None)
    return f"The sandbox blocks {blocked}. {HOW_TO_TRUST}" if blocked else ""


def _blocked_by(error: BaseException) -> str | None:
    if isinstance(error, FileNotFoundError):
        is_relative = not isinstance(error.filename, (str, bytes, os.PathLike)) or not os.path.isabs(error.filename)
        return "the files in the workbook's folder" if is_relative else None
    if isinstance(error, OSError) and _is_from_network(error):
        return "the network and local sockets"
    if isinstance(error, OSError) and error.errno in _REFUSALS:
        return (
            "access to other processes, sockets and files"
            if error.filename is None
            else f"this use of {error.filename!r}"
        )
    if type(error).__module__ == "sqlite3" and str(error).startswith("no such table"):
        return (
            "the files in the workbook's folder, so a database there opens as a new, empty one"
            if opened_empty
            else None
        )
    if any(words in argument for argument in error.args if isinstance(argument, str) for words in _WORDS):
        return "files, databases and the network"
    return None


def _is_from_network(error: OSError) -> bool:
    innermost = error.__traceback__
    while innermost and innermost.tb_next:
        innermost = innermost.tb_next
    module = str(innermost.tb_frame.f_globals.get("__name__")) if innermost else ""
    return type(error).__module__ == "socket" or module.partition(".")[0] in _NETWORK_MODULES
