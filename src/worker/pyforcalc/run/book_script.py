"""Runs a script that edits the workbook. It has a thread of its own, so that the worker can go on taking calls."""

from __future__ import annotations

import inspect
import reprlib
import threading
from typing import Any, NamedTuple

from pyforcalc.book.known import nearest
from pyforcalc.book.link import Link, Request
from pyforcalc.book.workbook import Book
from pyforcalc.convert.result import to_envelope
from pyforcalc.errors import Refusal
from pyforcalc.run import script
from pyforcalc.run.functions import marked_scripts
from pyforcalc.run.program import Program
from pyforcalc.wire.envelopes import Image, Table
from pyforcalc.wire.grid import Grid
from pyforcalc.wire.messages import Settings

FILENAME = "<script>"


class _End(NamedTuple):
    cells: Grid | Table | Image | None = None
    error: BaseException | None = None


class BookScript:
    """`start` names the code, or the initialization script's function."""

    def __init__(self, start: dict[str, Any], null_date: int, settings: Settings) -> None:
        self.program = Program(start["code"], FILENAME) if "code" in start else script.current.program
        self._start = start
        self._link = Link(null_date, settings)
        threading.Thread(target=self._run_to_end, daemon=True).start()

    def answer(self, message: dict[str, Any], cells: list[Any]) -> None:
        self._link.answers.put((message, cells))

    def wait(self) -> tuple[str, Grid | Table | Image]:
        """The script's next request with its cells; or no request, and its value. Raises what ended it."""
        event = self._link.requests.get()
        if isinstance(event, Request):
            return event.text, self._cells_of(None) if event.cells is None else event.cells
        assert isinstance(event, _End)
        if event.error:
            raise event.error
        return "", event.cells or self._cells_of(None)

    def _cells_of(self, value: object) -> Grid | Table | Image:
        if value is None:
            return to_envelope("", self._link.null_date, self._link.settings)  # None would stand for the open figure
        return to_envelope(value, self._link.null_date, self._link.settings, is_cell=True)

    def _shown(self, value: object) -> Grid | Table | Image:
        """The last value is only for a look, so one that no cells can hold must not undo the script."""
        try:
            return self._cells_of(repr(value) if type(value).__module__.startswith("pyforcalc.book") else value)
        except Exception:
            return self._cells_of(reprlib.repr(value))

    def _run_to_end(self) -> None:
        end = _End()
        try:
            try:
                end = _End(self._shown(self._run()))
            except SystemExit as leaving:
                if leaving.code:
                    raise
            self._link.catch_up()
        except BaseException as error:
            end = _End(error=error)
        self._link.requests.put(end)

    def _run(self) -> object:
        book = Book(self._link)
        defined = script.current.namespace
        defined.setdefault("book", book)
        defined.setdefault("xl", book._xl)
        if self.program and "code" in self._start:
            return self.program.run(self.program.ready_names(defined) | defined | {"book": book})
        name = self._start["function"]
        if name not in marked_scripts:
            raise Refusal(
                f"The initialization script has no @pyforcalc.script {name!r}. {nearest(name, marked_scripts)}"
            )
        function = marked_scripts[name]
        function(book) if inspect.signature(function).parameters else function()
        return None
