"""One workbook's calls: from a call's payload to its reply, whatever the code does."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` imports enum, which doubles the start time.
import os
import sys
import time

from pyforcalc.calc_range import CalcRange, range_of_grid, range_of_number
from pyforcalc.capture import Capture
from pyforcalc.cells import MAX_EXACT_INT
from pyforcalc.messages import Failure, Settings, pack_number_reply, pack_reply, unpack_call, unpack_number_call
from pyforcalc.policy import choose_binary
from pyforcalc.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pyforcalc.envelopes import Image, Table
    from pyforcalc.grid import Grid

MAX_CACHED_PROGRAMS = 1024
SECONDS_BETWEEN_COLLECTIONS = 1.0


class Session:
    def __init__(self) -> None:
        self._pid = os.getpid()
        self._programs: dict[str, Program] = {}
        self._collected_at = time.monotonic()
        self._interruptible = False
        self._handler = self._interrupt
        self._capture = Capture(0)
        self.configure(Settings())
        _signal.signal(_signal.SIGINT, self._handler)
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._capture.limit = settings.output_bytes
        self._may_reply_briefly = settings.cells_out > 0 and not choose_binary(1, settings.mode, settings.threshold)[0]

    def answer(self, payload: bytes) -> bytes:
        """The reply frame for a call's payload."""
        capture = sys.stdout = sys.stderr = self._capture
        call_id = int.from_bytes(payload[:4], "little")
        program = None
        outcome: float | Grid | Table | Image | Failure
        try:
            try:
                self._interruptible = True
                null_date, code, ranges = _read_call(payload)
                program = self._programs.get(code) or self._add_program(code)
                outcome = self._convert(program.run(ranges), null_date, capture)
            finally:
                self._interruptible = False
                if _signal.getsignal(_signal.SIGINT) is not self._handler:
                    _signal.signal(_signal.SIGINT, self._handler)
        except BaseException as error:
            outcome = _describe(error, program)
        if os.getpid() != self._pid:
            os._exit(0)
        if "matplotlib.pyplot" in sys.modules:
            from pyforcalc.pictures import close_figures

            close_figures()
        if program and program.defines_functions:
            self._collect_namespaces()
        if isinstance(outcome, (int, float)):
            return pack_number_reply(call_id, outcome)
        return pack_reply(call_id, capture.take(), outcome, self._settings)

    def _convert(self, value: object, null_date: int, capture: Capture) -> float | Grid | Table | Image:
        """A plain number stays as it is where the brief reply can carry it."""
        if (
            (type(value) is float or type(value) is int)
            and -MAX_EXACT_INT <= value <= MAX_EXACT_INT
            and self._may_reply_briefly
            and not capture.kept
        ):
            return value
        from pyforcalc.egress import to_envelope

        return to_envelope(value, null_date, self._settings)

    def _add_program(self, code: str) -> Program:
        if len(self._programs) >= MAX_CACHED_PROGRAMS:
            del self._programs[next(iter(self._programs))]
        program = self._programs[code] = Program(code)
        return program

    def _collect_namespaces(self) -> None:
        """A function and its namespace form a cycle. Python's collector counts objects, so large ones would pile up."""
        if time.monotonic() - self._collected_at > SECONDS_BETWEEN_COLLECTIONS:
            import gc

            gc.collect()
            self._collected_at = time.monotonic()

    def _interrupt(self, number: int, frame: object) -> None:
        # Raising at any other moment could tear a frame, or escape the reply.
        if self._interruptible:
            self._interruptible = False
            raise KeyboardInterrupt


def _read_call(payload: bytes) -> tuple[int, str, list[CalcRange]]:
    if brief := unpack_number_call(payload):
        _, null_date, code, number = brief
        return null_date, code, [range_of_number(number, null_date)]
    _, null_date, code, arguments = unpack_call(payload)
    return null_date, code, [range_of_grid(argument.grid, argument.address, null_date) for argument in arguments]


def _describe(error: BaseException, program: Program | None) -> Failure:
    try:
        from pyforcalc.failure import describe

        return describe(error, program)
    except BaseException:
        # Out of memory, or the cell broke the modules that format a traceback.
        return Failure(type(error).__name__, "")
