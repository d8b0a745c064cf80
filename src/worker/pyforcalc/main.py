"""The worker process: takes over the standard streams and serves frames until they end."""

from __future__ import annotations

import faulthandler
import os
import sys

from pyforcalc.run.runner import Runner
from pyforcalc.system import has_input_within, in_forked_children
from pyforcalc.wire import repeated_ranges
from pyforcalc.wire.fields import WireError
from pyforcalc.wire.messages import (
    CONFIGURE,
    HEADER,
    RELEASE,
    pack_hello,
    unpack_configure,
    unpack_header,
    unpack_release,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pyforcalc.wire.mailbox import Mailbox

# Long enough for the host to read a second range.
_SECONDS_BETWEEN_READERS = 0.5


def main() -> None:
    """Never returns: threads and exit handlers left by a cell must not keep the process alive."""
    status = 1
    try:
        _serve(*_take_streams())
        status = 0
    except (BrokenPipeError, ConnectionResetError):
        status = 0
    except BaseException as error:
        os.write(2, f"The Python worker stopped: {error!r}\n".encode("utf-8", "backslashreplace"))
    finally:
        os._exit(status)


def _take_streams() -> tuple[int, int]:
    """Moves the wire out of reach of cells, C libraries and child processes."""
    null = os.open(os.devnull, os.O_RDWR)
    source, sink = os.dup(0), os.dup(1)
    os.dup2(null, 0)
    os.dup2(2, 1)
    os.close(null)

    def leave_wire() -> None:
        # The numbers stay taken, so that a child's own children can do the same.
        os.dup2(0, source, inheritable=False)
        os.dup2(0, sink, inheritable=False)

    in_forked_children(leave_wire)
    return source, sink


def _serve(source: int, sink: int) -> None:
    os.environ["MPLBACKEND"] = "Agg"
    faulthandler.enable(2, all_threads=False)
    if folders := sys.argv[1:]:
        from pyforcalc.packages.search_path import use_folders

        del sys.argv[1:]
        use_folders(folders)
    runner = Runner(_find_service)
    mailbox = _open_mailbox()
    read = os.fdopen(source, "rb", closefd=False).read
    _send(sink, pack_hello(sys.version.split()[0]))
    while header := read(HEADER.size):
        frame_type, length = unpack_header(header)
        payload = read(length)
        if len(payload) != length:
            raise WireError(f"expected a payload of {length} bytes, found {len(payload)}")
        if is_request := frame_type in runner.requests:
            _send(sink, runner.answer(frame_type, payload))
        elif frame_type == RELEASE:
            runner.release(unpack_release(payload))
        elif frame_type == CONFIGURE:
            runner.configure(unpack_configure(payload))
        else:
            raise WireError(f"expected a frame that a host sends, found type {frame_type}")
        del payload  # An idle worker must not hold the last call's ranges.
        if mailbox:
            mailbox.serve(runner.answer, lambda frame: _send(sink, frame), has_replied=is_request)
        # The host sends nothing before a reply, so just after one the stream's buffer is empty.
        if repeated_ranges.recent and not (is_request and has_input_within(source, _SECONDS_BETWEEN_READERS)):
            repeated_ranges.recent.clear()


def _find_service(name: str) -> Callable[[str], object]:
    from pyforcalc.services.by_name import find_service

    return find_service(name)


def _open_mailbox() -> Mailbox | None:
    descriptor = os.environ.pop("PYFORCALC_MAILBOX", None)
    if descriptor is None:
        return None
    from pyforcalc.wire.mailbox import Mailbox

    return Mailbox(int(descriptor))


def _send(sink: int, frame: bytes) -> None:
    sent = os.write(sink, frame)
    while sent < len(frame):
        sent += os.write(sink, memoryview(frame)[sent:])
