"""Runs the worker from sources that came over the stream, where there is no supervisor and none of our files.

The process splits in two, because a worker stuck in C code can't notice that the stream has ended. The parent passes
the host's frames on, turns an interrupt frame into a signal, and ends the worker when the stream ends.
"""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec
from queue import SimpleQueue
from struct import Struct
from threading import Thread
from types import ModuleType
from typing import Any

_HEADER = Struct("<4sHHQ")
_INTERRUPT = 11
_CHUNK = 1 << 20


class _Importer:
    """`sources` holds each file of the package by its path, such as "pyforcalc/wire/grid.py"."""

    def __init__(self, sources: dict[str, bytes]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        folder = name.replace(".", "/")
        for file in (f"{folder}/__init__.py", f"{folder}.py"):
            if file in self._sources:
                loader: Any = self
                return ModuleSpec(name, loader, loader_state=file, is_package=file.endswith("/__init__.py"))
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The default will do."""

    def exec_module(self, module: ModuleType) -> None:
        file = getattr(module.__spec__, "loader_state", "")
        exec(compile(self._sources[file], f"<remote>/{file}", "exec", dont_inherit=True), vars(module))


def serve(sources: dict[str, bytes]) -> None:
    """Never returns: the prompt that called it would take the frames for code."""
    try:
        _keep_errors_off_the_wire()
        source, sink = os.pipe()
        if worker := os.fork():
            os.close(source)
            _supervise(worker, sink)
        else:
            os.close(sink)
            _become_worker(sources, source)
    except BaseException as error:
        os.write(2, f"The Python worker stopped: {error!r}\n".encode("utf-8", "backslashreplace"))
    finally:
        os._exit(1)


def _keep_errors_off_the_wire() -> None:
    """The command may have closed standard error, or joined it to standard output."""
    with suppress(OSError):
        if sys.stderr is not None and not os.path.sameopenfile(1, 2):
            return
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.set_inheritable(2, True)


def _become_worker(sources: dict[str, bytes], source: int) -> None:
    os.setpgid(0, 0)
    os.dup2(source, 0)
    os.close(source)
    # Libraries take these for a person at a prompt.
    for prompt in ("ps1", "ps2"):
        vars(sys).pop(prompt, None)
    sys.meta_path.insert(0, _Importer(sources))
    from pyforcalc.main import main

    main()


def _supervise(worker: int, sink: int) -> None:
    with suppress(OSError):
        os.setpgid(worker, worker)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: _kill_group(worker))
    # Reading never waits for the worker, or a stuck one would hide the stream's end.
    chunks: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read_frames, args=(worker, chunks), daemon=True).start()
    Thread(target=_pass_on, args=(chunks, sink), daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    _kill_group(worker)
    if status < 0:
        # As a shell reports it: dying of the same signal could leave a core file.
        os.write(2, f"The worker was killed by signal {-status} ({signal.strsignal(-status)})\n".encode())
    os._exit(128 - status if status < 0 else status)


def _read_frames(worker: int, chunks: SimpleQueue[bytes]) -> None:
    try:
        read = os.fdopen(0, "rb", closefd=False).read
        while len(header := read(_HEADER.size)) == _HEADER.size:
            _, _, frame_type, left = _HEADER.unpack(header)
            if frame_type == _INTERRUPT:
                os.kill(worker, signal.SIGINT)
                continue
            chunks.put(header)
            while left and (chunk := read(min(left, _CHUNK))):
                chunks.put(chunk)
                left -= len(chunk)
    finally:
        _kill_group(worker)


def _pass_on(chunks: SimpleQueue[bytes], sink: int) -> None:
    with suppress(BrokenPipeError):
        while True:
            chunk = memoryview(chunks.get())
            while chunk:
                chunk = chunk[os.write(sink, chunk) :]


def _kill_group(worker: int) -> None:
    with suppress(OSError):
        os.killpg(worker, signal.SIGKILL)
