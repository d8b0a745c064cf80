"""One workbook's calls: from a call's payload to its reply, whatever the code does."""

from __future__ import annotations

import os
import struct
import sys
import time

from pyforcalc import notes
from pyforcalc.convert.calc_range import range_of_grid, range_of_number
from pyforcalc.convert.recognize import is_mapping
from pyforcalc.errors import Refusal
from pyforcalc.run import script
from pyforcalc.run.capture import Capture
from pyforcalc.run.excel.finder import offer_excel_module
from pyforcalc.run.namespaces import FreshNamespaces, SharedNamespace
from pyforcalc.run.program import SCRIPT_FILENAME, Program, failed_imports
from pyforcalc.run.review import review_formula
from pyforcalc.system import on_interrupt
from pyforcalc.wire.cells import MAX_EXACT_INT
from pyforcalc.wire.grid import grid_from_cells
from pyforcalc.wire.messages import (
    CALL,
    FORM,
    HOLD,
    KEEP,
    SCRIPTS,
    SERVICE,
    Failure,
    Settings,
    pack_number_reply,
    pack_reply,
    unpack_call,
    unpack_form,
    unpack_hold,
    unpack_keep,
    unpack_number_call,
    unpack_scripts,
    unpack_service,
)
from pyforcalc.wire.policy import choose_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from pyforcalc.run.book_script import BookScript
    from pyforcalc.run.notebook.cell_code import CellCode
    from pyforcalc.run.notebook.cells import Notebook
    from pyforcalc.run.shortcuts import Shortcuts
    from pyforcalc.wire.envelopes import Argument, Image, Table
    from pyforcalc.wire.grid import Grid

    AnyProgram = TypeVar("AnyProgram", bound=Program)

_CALL_ID = struct.Struct("<I")
_FLOAT = struct.Struct("<d")
MAX_CACHED_PROGRAMS = 1024
# Collecting garbage takes at most one part in this many of the time.
COLLECTION_PAUSE = 30
# Never touched, so it costs address space only. Giving it up leaves room to report that memory ran out.
RESERVE_BYTES = 8 << 20


class Runner:
    """Holds what lasts between calls: compiled code, namespaces and the values of handles."""

    def __init__(self, find_service: Callable[[str], Callable[[str], object]]) -> None:
        self._pid = os.getpid()
        self._programs: dict[str, Program] = {}
        # Functions of these can be called by other cells, so each has a file name of its own.
        self._lasting_programs: dict[str, Program] = {}
        self._lasting_count = 0
        self._cell_codes: dict[str, CellCode] = {}
        self._notebook: Notebook | None = None
        self._uses_notebook = False
        self._book_script: BookScript | None = None
        self._remarks: list[str] = []
        self._missing = ""
        self._running: Program | None = None
        self._namespaces: FreshNamespaces | SharedNamespace = FreshNamespaces({})
        self._is_shared = False
        # The last call that had one plain number, without its id and that number; and its null date and program.
        self._last_call_body = b""
        self._last_number_call: tuple[int, Program]
        self._shortcuts: Shortcuts | None = None
        self._held: dict[bytes, object] = {}
        self._find_service = find_service
        self.requests: dict[int, Callable[[bytes], float | Grid | Table | Image]] = {
            CALL: self._call,
            KEEP: self._keep,
            FORM: self._run_form,
            HOLD: self._hold,
            SCRIPTS: self._run_scripts,
            SERVICE: self._ask_service,
        }
        self._next_collection = time.monotonic() + 1
        self._reserve = bytes(RESERVE_BYTES)
        self._interruptible = False
        self._handler = self._interrupt
        self._capture = Capture(0)
        self.configure(Settings())
        offer_excel_module(hides_installed=False)
        on_interrupt(self._handler)

    def configure(self, settings: Settings) -> None:
        self._settings = settings
        self._capture.limit = settings.output_bytes
        self._may_use_number_reply = (
            settings.cells_out > 0 and not choose_binary(1, settings.mode, settings.threshold)[0]
        )

    def release(self, handles: list[bytes]) -> None:
        for handle in handles:
            self._held.pop(handle, None)
            if self._notebook:
                self._notebook.release(handle)
        self._collect_cycles()

    def answer(self, frame_type: int, payload: bytes) -> bytes:
        """The reply frame for a payload, whose type is among `requests`."""
        capture = sys.stdout = sys.stderr = self._capture
        (call_id,) = _CALL_ID.unpack_from(payload)
        self._running = None
        outcome: float | Grid | Table | Image | Failure
        try:
            try:
                self._interruptible = True
                outcome = self.requests[frame_type](payload)
            finally:
                self._interruptible = False
                on_interrupt(self._handler)
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._reserve = b""
            outcome = self._describe(error)
        if os.getpid() != self._pid:
            os._exit(0)  # The code forked, and this is the child. Only the parent replies.
        if self._uses_notebook:
            self._uses_notebook = False
            self._open_notebook().end_call()
        if not self._reserve:
            self._recover_memory()
        if "matplotlib.pyplot" in sys.modules and not self._book_script:
            from pyforcalc.convert.pictures import close_figures

            close_figures()
        if self._running and self._running.defines_functions:
            self._collect_cycles()
        if isinstance(outcome, (int, float)):
            return pack_number_reply(call_id, outcome)
        output = capture.take()
        if isinstance(outcome, Failure) and notes.pending and outcome.message.startswith(("TypeError", "ValueError")):
            # What was odd about the cells that it read, such as numbers stored as text, is the likely cause.
            outcome = Failure(f"{outcome.message}. {notes.pending[0]}", outcome.traceback)
        remarks = "" if isinstance(outcome, Failure) else "".join(f"note\t{text}\n" for text in notes.pending)
        remarks += "".join(f"{line}\n" for line in self._remarks)
        notes.pending.clear()
        self._remarks.clear()
        try:
            return pack_reply(call_id, output, outcome, self._settings, remarks)
        except MemoryError:
            outcome = Failure("MemoryError: the result is too large to send", "")
        return pack_reply(call_id, output, outcome, self._settings)

    def _call(self, payload: bytes) -> float | Grid | Table | Image:
        # Down a filled column, only the call's id and its number change.
        if len(payload) == len(self._last_call_body) + 12 and payload.startswith(self._last_call_body, 4):
            null_date, program = self._last_number_call
            (number,) = _FLOAT.unpack_from(payload, -8)
            if number == number:
                self._running = program
                return self._convert(self._namespaces.run(program, [range_of_number(number, null_date)]), null_date)
        script.current.may_have_changed = True
        ranges: list[object]
        if number_call := unpack_number_call(payload):
            _, null_date, code, number = number_call
            ranges = [range_of_number(number, null_date)]
        else:
            _, null_date, code, arguments = unpack_call(payload)
            ranges = self._values_of(arguments, null_date)
        if self._is_shared:
            program = self._lasting_program(code)
        else:
            program = self._programs.get(code) or _add_program(self._programs, code, Program(code))
        if number_call:
            self._last_call_body, self._last_number_call = payload[4:-8], (null_date, program)
        self._running = program
        value = self._namespaces.run(program, ranges)
        if not number_call:
            review_formula(program.source, ranges, value)
        return self._convert(value, null_date)

    def _keep(self, payload: bytes) -> Grid:
        from pyforcalc.run.copies import private_copy
        from pyforcalc.run.preview import label_of, preview_of

        null_date, code, arguments, handle = unpack_keep(payload)
        script.current.may_have_changed = True
        ranges = self._values_of(arguments, null_date)
        self._running = self._lasting_program(code)
        value = self._namespaces.run(self._running, ranges)
        review_formula(self._running.source, ranges, value, is_shown=False)
        label = label_of(value)
        # In a shared namespace, later cells can still reach the value by its name.
        self._held[handle] = private_copy(value) if self._is_shared else value
        return grid_from_cells(2, 1, 2, [label, preview_of(value) or label])

    def _hold(self, payload: bytes) -> Grid:
        null_date, argument, handle = unpack_hold(payload)
        self._held[handle] = range_of_grid(argument.grid, argument.address, null_date)
        return grid_from_cells(2, 0, 0, [])

    def _run_scripts(self, payload: bytes) -> Grid:
        from pyforcalc.run.functions import function_remarks, prepare

        source, self._is_shared, lines = unpack_scripts(payload)
        options = {name: fields for name, *fields in _fields_of(lines)}
        self._missing = "".join(options.get("missing", ()))
        prepare(options)
        self._last_call_body = b""
        self._notebook = self._shortcuts = None
        self._cell_codes.clear()
        if "pool" in options:
            from pyforcalc.run import pool

            pool.use_one_thread()
        follows_excel = "excel" in options
        _prepare_for_excel(follows_excel)
        if follows_excel and source.strip():
            from pyforcalc.run.excel.initialization import Initialization

            self._running = Initialization(source)
        else:
            self._running = Program(source, SCRIPT_FILENAME) if source.strip() else None
        script.current = script.Script(self._running, follows_excel)
        script.current.start()
        self._remarks += function_remarks()
        if "pool" in options:
            pool.seed_anew()
        elif not script.current.copy_plain_names():
            self._open_notebook().copy_script_ahead()
        defined = script.current.namespace
        self._namespaces = SharedNamespace(defined) if self._is_shared else FreshNamespaces(defined)
        return grid_from_cells(2, 0, 0, [])

    def _run_form(self, payload: bytes) -> float | Grid | Table | Image:
        if self._shortcuts and (found := self._shortcuts.find(payload)):
            (run, null_date, is_function), numbers = found
            if is_function:
                self._running = script.current.program
                return self._convert_for_function(run(*numbers), null_date)
            if type(number := run(*numbers)) in (int, float):
                return self._convert(number, null_date, is_cell=True)
        null_date, code, arguments, form, handle = unpack_form(payload)
        if form == "script":
            return self._go_on_with_script(code, arguments, null_date)
        (kind,), *roles = _fields_of(form)
        if len(roles) != len(arguments) or kind not in ("values", "object", "function"):
            raise Refusal(f"Expected a form for {len(arguments)} arguments, found {form!r}")
        if kind == "function":
            from pyforcalc.run.functions import parameters_of

            script.current.may_have_changed = True
            self._running = script.current.program
            given = [self._object_of(each) if isinstance(each, bytes) else each for each in arguments]
            if code.strip().casefold() == "excel.field":
                from pyforcalc.run.excel.fields import call_field

                value = call_field(roles, given, null_date, self._settings.cells_out, self._missing)
            else:
                parameters = parameters_of(code)
                value = parameters.call(roles, given, null_date)
                self._open_shortcuts().learn(payload, roles, parameters.for_plain_numbers, null_date, is_function=True)
            return self._convert_for_function(value, null_date)
        from pyforcalc.run.notebook.arithmetic import as_arithmetic
        from pyforcalc.run.notebook.cells import Arguments

        notebook = self._open_notebook()
        self._uses_notebook = True
        cell_code = self._cell_code(code)
        links, items = {}, []
        for role, argument in zip(roles, arguments):
            if role[0] != "link":
                items.append(self._source_of(argument) if isinstance(argument, bytes) else argument)
            else:
                links.update(
                    dict.fromkeys(" ".join(role[1:]).split(), argument if isinstance(argument, bytes) else b"")
                )
        shown: float | Grid | Table | Image = notebook.run(
            cell_code,
            Arguments(notebook, roles, items, null_date),
            links,
            handle,
            kind == "object",
            lambda value: self._convert_for_cell(value, null_date),
            self._settings.picture_bytes,
        )
        if kind == "values" and not self._remarks and not notes.pending:
            self._open_shortcuts().learn(
                payload, roles, lambda count: as_arithmetic(cell_code, count), null_date, is_function=False
            )
        return shown

    def _open_shortcuts(self) -> Shortcuts:
        if not self._shortcuts:
            from pyforcalc.run.shortcuts import Shortcuts

            self._shortcuts = Shortcuts()
        return self._shortcuts

    def _convert_for_function(self, value: object, null_date: int) -> float | Grid | Table | Image:
        if "matplotlib.pyplot" in sys.modules:
            from pyforcalc.convert.pictures import drawn_figure

            value = drawn_figure() or value
        return self._convert(value, null_date, is_cell=True)

    def _go_on_with_script(self, code: str, arguments: list[Argument | bytes], null_date: int) -> Grid | Table | Image:
        import json

        from pyforcalc.run.book_script import BookScript

        if self._book_script:
            cells = [self._object_of(each) if isinstance(each, bytes) else each for each in arguments]
            self._book_script.answer(json.loads(code), cells)
        else:
            self._book_script = BookScript(json.loads(code), null_date, self._settings)
        self._running = self._book_script.program
        request, result = self._book_script.wait()
        if request:
            self._remarks.append(f"request\t{request}")
        return result

    def _convert_for_cell(self, value: object, null_date: int) -> float | Grid | Table | Image | None:
        """None if the cell is to hold the value as an object."""
        from pyforcalc.run.excel.hooks import represented

        value = represented(value, "value")
        if script.current.follows_excel:
            from pyforcalc.run.excel.results import Results

            if is_mapping(value):
                return None
            value = Results(self._settings.cells_out, self._missing).of(value)
        return self._convert(value, null_date, is_cell=True)

    def _open_notebook(self) -> Notebook:
        if not self._notebook:
            from pyforcalc.run.notebook.cells import Notebook

            self._notebook = Notebook(self._remarks)
        return self._notebook

    def _cell_code(self, code: str) -> CellCode:
        from pyforcalc.run.notebook.cell_code import CellCode

        if code not in self._cell_codes:
            self._lasting_count += 1
            self._running = made = CellCode(code, f"<cell {self._lasting_count}>", "xl" in script.current.names)
            made.compile_or_repair()
            _add_program(self._cell_codes, code, made)
        self._running = self._cell_codes[code]
        return self._cell_codes[code]

    def _source_of(self, handle: bytes) -> object:
        """What `xl` takes a handle's object from, also after the handle is released."""
        from pyforcalc.run.copies import private_copy

        if group := self._open_notebook().object_under(handle):
            return group
        value = self._held[handle]
        return lambda: private_copy(value)

    def _object_of(self, handle: bytes) -> object:
        from pyforcalc.run.copies import private_copy

        if self._notebook and (group := self._notebook.object_under(handle)):
            self._uses_notebook = True
            return self._notebook.lend(group, keeps_names=self._is_shared)
        return private_copy(self._held[handle])

    def _ask_service(self, payload: bytes) -> float | Grid | Table | Image:
        name, request = unpack_service(payload)
        return self._convert(self._find_service(name)(request), null_date=0)

    def _values_of(self, arguments: list[Argument | bytes], null_date: int) -> list[object]:
        values = []
        for argument in arguments:
            if isinstance(argument, bytes):
                values.append(self._object_of(argument))
            else:
                values.append(range_of_grid(argument.grid, argument.address, null_date))
        return values

    def _convert(self, value: object, null_date: int, is_cell: bool = False) -> float | Grid | Table | Image:
        """A plain number stays as it is where `pack_number_reply` can carry it."""
        if (
            (type(value) is float or type(value) is int)
            and -MAX_EXACT_INT <= value <= MAX_EXACT_INT
            and self._may_use_number_reply
            and not self._capture.kept
            and not notes.pending
            and not self._uses_notebook
        ):
            return value
        from pyforcalc.convert.result import to_envelope

        return to_envelope(value, null_date, self._settings, is_cell=is_cell, missing=self._missing)

    def _lasting_program(self, code: str) -> Program:
        if code not in self._lasting_programs:
            self._lasting_count += 1
            _add_program(self._lasting_programs, code, Program(code, f"<cell {self._lasting_count}>"))
        return self._lasting_programs[code]

    def _collect_cycles(self) -> None:
        """A function and its namespace form a cycle. Python's collector counts objects, so large ones would pile up."""
        if (start := time.monotonic()) > self._next_collection:
            import gc

            gc.collect()
            self._next_collection = start + COLLECTION_PAUSE * (time.monotonic() - start)

    def _recover_memory(self) -> None:
        try:
            self._next_collection = 0
            self._collect_cycles()
            self._reserve = bytes(RESERVE_BYTES)
        except MemoryError:
            pass  # Held objects fill it; the next call tries again.

    def _describe(self, error: BaseException) -> Failure:
        try:
            from pyforcalc.run.failure import describe

            others = [script.current.program, *self._lasting_programs.values()]
            others += [code.without_marks() for code in self._cell_codes.values()]
            has_excels_order = script.current.follows_excel and self._running in self._cell_codes.values()
            return describe(error, self._running, filter(None, others), has_excels_order)
        except BaseException:
            # Out of memory, or the cell broke the modules that format a traceback.
            return Failure(type(error).__name__, "")

    def _interrupt(self, number: int, frame: object) -> None:
        # Raising at any other moment could tear a frame, or escape the reply.
        if self._interruptible:
            self._interruptible = False
            raise KeyboardInterrupt


def _prepare_for_excel(follows_excel: bool) -> None:
    """Call it before each script. It also undoes what the last one chose."""
    failed_imports.clear()
    offer_excel_module(hides_installed=follows_excel)
    if hooks := sys.modules.get("pyforcalc.run.excel.hooks"):
        hooks.chosen.update(hooks.DEFAULTS)
    if follows_excel or script.current.follows_excel:
        from pyforcalc.run.excel.shown_images import watch_for_shown_images
        from pyforcalc.run.excel.text_columns import keep_text_as_objects

        watch_for_shown_images()
        keep_text_as_objects(follows_excel)


def _fields_of(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.split("\n") if line]


def _add_program(programs: dict[str, AnyProgram], code: str, program: AnyProgram) -> AnyProgram:
    if len(programs) >= MAX_CACHED_PROGRAMS:
        del programs[next(iter(programs))]
    programs[code] = program
    return program
