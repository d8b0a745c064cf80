"""The host's side of the wire, for driving a real worker."""

import math
import socket
import subprocess
import tempfile
import uuid
from collections import namedtuple
from pathlib import Path

from pyforcalc.errors import ERROR_BY_CODE, CalcError
from pyforcalc.wire import cells, host_side, messages
from pyforcalc.wire.envelopes import Argument, Image, Table
from pyforcalc.wire.grid import cells_of, grid_from_rows

PACKAGE_FOLDER = str(Path(__file__).parents[2] / "src" / "worker")
START = "import sys; sys.path[0] = sys.argv.pop(); from pyforcalc.main import main; main()"
NULL_1899 = -25569
NULL_1904 = -24107
NUM = CalcError.NUM

Typed = namedtuple("Typed", "kind serial")
Reply = namedtuple("Reply", "output outcome remarks")


def day(serial):
    return Typed("date", serial)


def clock(serial):
    return Typed("time", serial)


def span(serial):
    return Typed("duration", serial)


def logical(value):
    """Unlike True, this doesn't equal 1."""
    return Typed("bool", value)


TRUE, FALSE = logical(1), logical(0)
_KINDS = {"bool": cells.BOOL, "date": cells.DATETIME, "time": cells.TIME, "duration": cells.DURATION}
_NAMES = {cells.DATE: "date", **{kind: name for name, kind in _KINDS.items()}}


def _to_wire(value):
    if value is None:
        return cells.NONE, cells.BLANK
    if isinstance(value, CalcError):
        return cells.NONE, cells.error_mark(value.code)
    if isinstance(value, Typed):
        return _KINDS[value.kind], float(value.serial)
    return value if isinstance(value, str) else (cells.FLOAT, float(value))


def _to_argument(argument, address=""):
    if isinstance(argument, bytes):
        return argument
    rows = argument if isinstance(argument, list) else [[argument]]
    return Argument(address, grid_from_rows([[_to_wire(cell) for cell in row] for row in rows]))


def _as_shown(cell):
    if isinstance(cell, str):
        return cell
    kind, number = cell
    if not math.isfinite(number):
        return None if cells.is_blank(number) else ERROR_BY_CODE.get(cells.error_code(number), NUM)
    return Typed(_NAMES[kind], number) if kind in _NAMES else number


def shown_rows(grid):
    flat = [_as_shown(cell) for cell in cells_of(grid)]
    return [flat[row * grid.columns : (row + 1) * grid.columns] for row in range(grid.rows)]


class Worker:
    def __init__(self, python, package_folder=PACKAGE_FOLDER):
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(120)
        self.stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the worker)
        with theirs:
            command = [python, "-B", "-c", START, package_folder]
            self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=self.stderr)
        self.stream = self.socket.makefile("rb")
        self.settings = messages.Settings()
        self.call_id = 0
        self.version = host_side.unpack_hello(self.read(messages.HELLO))

    def read(self, expected_type):
        header = self.stream.read(16)
        assert header, self.diagnostics()
        frame_type, length = messages.unpack_header(header)
        assert frame_type == expected_type
        return self.stream.read(length)

    def diagnostics(self):
        self.stderr.seek(0)
        return self.stderr.read().decode()

    def configure(self, **settings):
        self.settings = messages.Settings(**{"mode": self.settings.mode, **settings})
        self.socket.sendall(host_side.pack_configure(self.settings))

    def send(self, code, *arguments, null_date=NULL_1899, address="", keep_as=None, form=None):
        """An argument is a list of rows, one cell, or a handle. A form is a list of its lines."""
        self.call_id += 1
        items = [_to_argument(argument, address) for argument in arguments]
        frame = host_side.pack_call(self.call_id, null_date, code, items, self.settings)
        if form:
            frame = host_side.pack_form(frame, "\n".join(form), keep_as or bytes(16))
        elif keep_as:
            frame = host_side.pack_keep(frame, keep_as)
        self.socket.sendall(frame)

    def keep(self, code, *arguments):
        """The handle of the code's result."""
        handle = uuid.uuid4().bytes
        self.shows(code, *arguments, keep_as=handle)
        return handle

    def hold(self, rows):
        handle = uuid.uuid4().bytes
        self.call_id += 1
        self.socket.sendall(host_side.pack_hold(self.call_id, NULL_1899, _to_argument(rows), handle, self.settings))
        assert not isinstance(self.receive().outcome, messages.Failure)
        return handle

    def release(self, *handles):
        self.socket.sendall(host_side.pack_release(handles))

    def run_scripts(self, script, shared=False, options=""):
        """The script's failure, if any."""
        self.call_id += 1
        self.socket.sendall(host_side.pack_scripts(self.call_id, script, shared, options))
        outcome = self.receive().outcome
        return outcome if isinstance(outcome, messages.Failure) else None

    def ask(self, service, request):
        """The service's outcome."""
        self.call_id += 1
        self.socket.sendall(host_side.pack_service(self.call_id, service, request))
        return self.receive().outcome

    def receive(self):
        payload = self.read(messages.REPLY)
        call_id, output, outcome = host_side.unpack_reply(payload)
        assert call_id == self.call_id
        return Reply(output, outcome, [line.split("\t") for line in host_side.unpack_remarks(payload).splitlines()])

    def call(self, code, *arguments, **options):
        self.send(code, *arguments, **options)
        return self.receive()

    def shows(self, code, *arguments, **options):
        """What Calc would show: a list of rows, one cell, or an Image."""
        outcome = self.call(code, *arguments, **options).outcome
        assert not isinstance(outcome, messages.Failure), f"{outcome.message}\n{outcome.traceback}"
        if isinstance(outcome, Image):
            return outcome
        grids = [outcome.labels, outcome.body] if isinstance(outcome, Table) else [outcome]
        rows = [row for grid in grids for row in shown_rows(grid)]
        return rows[0][0] if len(rows) == 1 == len(rows[0]) else rows

    def fails(self, code, *arguments, **options):
        outcome = self.call(code, *arguments, **options).outcome
        assert isinstance(outcome, messages.Failure)
        return outcome

    def close(self):
        self.stream.close()
        self.socket.close()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            self.stderr.close()
